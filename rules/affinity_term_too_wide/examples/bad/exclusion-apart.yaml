# The second term admits every Linux node.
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
                  - {key: kubernetes.io/os, operator: NotIn, values: [windows]}
      containers:
        - name: search
          image: registry.example/search:1.4
