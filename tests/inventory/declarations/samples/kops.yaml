apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata: {name: ml, labels: {kops.k8s.io/cluster: prod}}
spec:
  role: Node
  minSize: 1
  maxSize: 4
  subnets: [private-a]
  nodeLabels: {team: ml}
  taints:
    - dedicated=ml:NoSchedule
---
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata: {name: prod}
spec: {subnets: [{name: private-a, zone: eu-west-1a}]}
