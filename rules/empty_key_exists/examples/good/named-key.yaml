# Exists with a key tolerates that key alone.
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
      containers:
        - name: api
          image: registry.example/api:1.4
