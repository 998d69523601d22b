# A weight lies between 1 and 100.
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
            - weight: 1000
              preference:
                matchExpressions:
                  - {key: pool, operator: In, values: [search]}
      containers:
        - name: search
          image: registry.example/search:1.4
