apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedMachinePool
metadata: {name: ml}
spec:
  mode: User
  nodeLabels: {team: ml}
  taints: [{key: dedicated, value: ml, effect: NoSchedule}]
