kind: PlacementLintPools
version: 1
complete: true
pools:
  - name: storage
    labels:
      disk: ssd nvme
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {disk: ssd}
      containers:
        - name: main
          image: registry.example/web:1.4
