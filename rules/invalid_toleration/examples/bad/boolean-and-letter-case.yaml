# kubectl reads true as a boolean, and effects are case-sensitive.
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
          value: true
          effect: noschedule
      containers:
        - name: reports
          image: registry.example/reports:1.4
