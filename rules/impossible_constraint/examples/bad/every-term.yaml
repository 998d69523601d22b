# Each term contradicts the selector.
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      nodeSelector:
        capacity: spot
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: pool, operator: In, values: [web]}
                  - {key: capacity, operator: In, values: [reserved]}
              - matchExpressions:
                  - {key: capacity, operator: NotIn, values: [spot]}
      containers:
        - name: api
          image: registry.example/api:1.4
