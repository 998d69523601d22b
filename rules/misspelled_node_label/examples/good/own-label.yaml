# The nodes really have this label.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {kubernetes.io/zone: a}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {kubernetes.io/zone: a}
      containers:
        - name: web
          image: registry.example/web:1.4
