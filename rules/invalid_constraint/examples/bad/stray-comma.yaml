# The comma is part of the value.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress, namespace: shop}
spec:
  selector: {matchLabels: {app: ingress}}
  template:
    metadata: {labels: {app: ingress}}
    spec:
      nodeSelector:
        pool: edge,
        kubernetes.io/os: linux
      containers:
        - name: ingress
          image: registry.example/ingress:1.4
