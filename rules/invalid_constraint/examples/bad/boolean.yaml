# kubectl reads true as a boolean.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress, namespace: shop}
spec:
  selector: {matchLabels: {app: ingress}}
  template:
    metadata: {labels: {app: ingress}}
    spec:
      nodeSelector:
        example.com/ingress: true
      containers:
        - name: ingress
          image: registry.example/ingress:1.4
