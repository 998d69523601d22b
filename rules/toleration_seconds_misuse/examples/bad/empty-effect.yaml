# An empty effect covers NoExecute, and the API server still refuses the timer.
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      tolerations:
        - key: node.kubernetes.io/unreachable
          operator: Exists
          tolerationSeconds: 30
      containers:
        - name: api
          image: registry.example/api:1.4
