apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: prod}
spec:
  template:
    metadata:
      labels: {pool: prod}
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: default}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: staging}
spec:
  template:
    metadata:
      labels: {pool: staging}
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: default}
