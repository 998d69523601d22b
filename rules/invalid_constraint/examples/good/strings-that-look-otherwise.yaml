# kubectl reads both of these as strings.
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress, namespace: shop}
spec:
  selector: {matchLabels: {app: ingress}}
  template:
    metadata: {labels: {app: ingress}}
    spec:
      nodeSelector:
        example.com/image: 2024-01-01
        example.com/driver: 1.2.3
      containers:
        - name: ingress
          image: registry.example/ingress:1.4
