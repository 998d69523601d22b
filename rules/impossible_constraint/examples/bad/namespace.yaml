# The namespace adds a selector to every pod.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  annotations:
    openshift.io/node-selector: pool=shop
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
        pool: web
      containers:
        - name: api
          image: registry.example/api:1.4
