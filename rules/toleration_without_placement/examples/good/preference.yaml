# A preference is placement too.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: batch-1
  labels: {pool: batch}
spec:
  taints:
    - {key: dedicated, value: batch, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: pool, operator: In, values: [batch]}
      tolerations:
        - {key: dedicated, value: batch, effect: NoSchedule}
      containers:
        - name: reports
          image: registry.example/reports:1.4
