# The toleration has the taint's effect.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: db-1
  labels: {pool: db}
spec:
  taints:
    - {key: dedicated, value: db, effect: NoExecute}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      nodeSelector:
        pool: db
      tolerations:
        - {key: dedicated, value: db, effect: NoExecute}
      containers:
        - name: postgres
          image: registry.example/postgres:1.4
