apiVersion: apps/v1
kind: Deployment
metadata: {name: large, namespace: shop}
spec:
  selector: {matchLabels: {app: large}}
  template:
    metadata: {labels: {app: large}}
    spec:
      containers:
        - name: main
          image: registry.example/large:1.4
          resources: {requests: {memory: 60Gi}}
