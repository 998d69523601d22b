apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector:
        karpenter.sh/capacity-type: on-demand
      containers:
        - name: web
          image: registry.example/web:1.4
