# This is the form that kubectl taint takes.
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
        - {key: dedicated=batch, operator: Exists}
      containers:
        - name: reports
          image: registry.example/reports:1.4
