apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: control-plane
spec:
  role: Master
  machineType: m6i.large
  minSize: 3
  maxSize: 3
