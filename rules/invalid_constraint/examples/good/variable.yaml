# The value is filled in at deployment.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress, namespace: shop}
spec:
  selector: {matchLabels: {app: ingress}}
  template:
    metadata: {labels: {app: ingress}}
    spec:
      nodeSelector:
        pool: "${POOL}"
      containers:
        - name: ingress
          image: registry.example/ingress:1.4
