# EKS spells effects in its own way.
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: gpu}
spec:
  clusterName: prod
  taints:
    - {key: dedicated, value: gpu, effect: NO_SCHEDULE}
