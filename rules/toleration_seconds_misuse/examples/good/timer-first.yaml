# The timed toleration stands first, so it counts.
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
          effect: NoExecute
          tolerationSeconds: 30
        - {key: node.kubernetes.io/unreachable, operator: Exists}
      containers:
        - name: api
          image: registry.example/api:1.4
