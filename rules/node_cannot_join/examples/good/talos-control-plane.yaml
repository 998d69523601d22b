version: v1alpha1
machine:
  type: controlplane
  nodeLabels:
    node-role.kubernetes.io/storage: ""
