apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata: {name: general}
spec:
  name: general
  clusterName: shop
  amiType: AL2023_x86_64_STANDARD
  instanceTypes: [m7g.large]
