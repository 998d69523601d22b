# A key has at most one slash.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress, namespace: shop}
spec:
  selector: {matchLabels: {app: ingress}}
  template:
    metadata: {labels: {app: ingress}}
    spec:
      nodeSelector:
        example.com/role/ingress: public
      containers:
        - name: ingress
          image: registry.example/ingress:1.4
