# The API server accepts this, and the scheduler then fails on it.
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
                  - {key: example.com/memory, operator: Gt, values: [64Gi]}
      containers:
        - name: search
          image: registry.example/search:1.4
