# The value is a string.
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      nodeSelector:
        pool: batch
      tolerations:
        - key: dedicated
          value: "true"
          effect: NoSchedule
      containers:
        - name: reports
          image: registry.example/reports:1.4
