# No known node carries this taint for good.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      nodeSelector:
        pool: general
      tolerations:
        - key: example.com/draining
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 600
      containers:
        - name: api
          image: registry.example/api:1.4
