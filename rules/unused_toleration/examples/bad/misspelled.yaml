# The value is two letters off the real taint.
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
  taints:
    - {key: dedicated, value: search, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: pool, operator: In, values: [search]}
      tolerations:
        - {key: dedicated, value: searches, effect: NoSchedule}
      containers:
        - name: search
          image: registry.example/search:1.4
