# This is how EKS spells it, under its own label.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector:
        karpenter.sh/capacity-type: ON_DEMAND
      containers:
        - name: web
          image: registry.example/web:1.4
