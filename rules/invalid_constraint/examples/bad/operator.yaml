# Operators are case-sensitive, and Exists takes no values.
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
                  - {key: pool, operator: in, values: [search]}
                  - {key: disk, operator: Exists, values: [ssd]}
      containers:
        - name: search
          image: registry.example/search:1.4
