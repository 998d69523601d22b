apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
  labels: {group: training, team: ml}
spec:
  template:
    metadata:
      labels:
        group: training
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {group: training}
      containers:
        - name: main
          image: registry.example/web:1.4
