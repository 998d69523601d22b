# With no effect, it tolerates every taint there is.
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      tolerations:
        - operator: Exists
      containers:
        - name: api
          image: registry.example/api:1.4
