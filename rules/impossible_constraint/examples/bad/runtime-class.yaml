# The RuntimeClass adds a selector of its own.
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: gvisor}
handler: runsc
scheduling:
  nodeSelector:
    pool: sandbox
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      runtimeClassName: gvisor
      nodeSelector:
        pool: web
      containers:
        - name: api
          image: registry.example/api:1.4
