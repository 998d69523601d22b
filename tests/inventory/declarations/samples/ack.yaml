apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: ml}
spec:
  clusterName: prod
  labels: {team: ml}
  taints: [{key: dedicated, value: ml, effect: NO_SCHEDULE}]
