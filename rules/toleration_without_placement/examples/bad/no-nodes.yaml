# With no nodes known, the selector in the remedy is a guess and there is no fix.
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      tolerations:
        - {key: dedicated, value: batch, effect: NoSchedule}
      containers:
        - name: reports
          image: registry.example/reports:1.4
