# The only node that it selects is cordoned.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: search-1
  labels: {pool: search}
spec:
  unschedulable: true
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      nodeSelector:
        pool: search
      containers:
        - name: search
          image: registry.example/search:1.4
