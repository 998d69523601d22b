apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups:
  - name: batch
    instanceType: m5.large
    labels: {pool: batch}
    minSize: 1
    maxSize: 2
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: encoder, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: encoder}}
  template:
    metadata:
      labels: {app: encoder}
    spec:
      nodeSelector: {pool: batch}
      containers:
        - name: main
          image: encoder:1
          resources:
            requests: {cpu: 900m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: indexer, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: indexer}}
  template:
    metadata:
      labels: {app: indexer}
    spec:
      nodeSelector: {pool: batch}
      containers:
        - name: main
          image: indexer:1
          resources:
            requests: {cpu: 800m}
