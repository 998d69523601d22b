apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      tolerations:
        - {key: example.com/burst, operator: Exists, effect: NoSchedule}
      containers:
        - name: reports
          image: registry.example/reports:1.4
