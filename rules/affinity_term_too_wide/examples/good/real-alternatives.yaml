# Nodes of the search pool, or nodes of no pool.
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
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: pool, operator: In, values: [search]}
              - matchExpressions:
                  - {key: pool, operator: DoesNotExist}
      containers:
        - name: search
          image: registry.example/search:1.4
