apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata: {name: ml}
spec:
  clusterName: prod
  replicas: 3
  template:
    metadata: {labels: {not-on-the-node: x, node-role.kubernetes.io/ml: ""}}
    spec: {bootstrap: {configRef: {kind: KubeadmConfigTemplate, name: ml}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: ml}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs: [{name: node-labels, value: "team=ml,disk=ssd"}]
          taints:
            - {key: dedicated, value: ml, effect: NoSchedule}
