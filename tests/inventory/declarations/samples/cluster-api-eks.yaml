apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata: {name: ml}
spec:
  labels: {team: ml}
  taints: [{key: dedicated, value: ml, effect: no-schedule}]
