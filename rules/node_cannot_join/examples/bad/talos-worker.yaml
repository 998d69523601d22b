version: v1alpha1
machine:
  type: worker
  nodeLabels:
    node-role.kubernetes.io/storage: ""
