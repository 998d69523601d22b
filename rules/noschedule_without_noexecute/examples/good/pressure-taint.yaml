# Kubernetes sets this taint as NoSchedule only.
apiVersion: apps/v1
kind: Deployment
metadata: {name: cleaner, namespace: shop}
spec:
  selector: {matchLabels: {app: cleaner}}
  template:
    metadata: {labels: {app: cleaner}}
    spec:
      tolerations:
        - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
      containers:
        - name: cleaner
          image: registry.example/cleaner:1.4
