apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
nodeGroups:
  - name: batch
    minSize: 0
    maxSize: 20
    labels: {pool: batch}
    tags:
      k8s.io/cluster-autoscaler/node-template/label/pool: batch
    taints:
      - {key: dedicated, value: batch, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {pool: batch}
      tolerations:
        - {key: dedicated, value: batch, effect: NoSchedule}
      containers:
        - name: main
          image: registry.example/web:1.4
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
        - name: main
          image: registry.example/api:1.4
