apiVersion: apps/v1
kind: Deployment
metadata: {name: train, namespace: shop}
spec:
  selector: {matchLabels: {app: train}}
  template:
    metadata: {labels: {app: train}}
    spec:
      nodeSelector: {pool: gpu}
      containers:
        - name: main
          image: registry.example/train:1.4
