# Only NoExecute evicts, so only it can have a timer.
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      nodeSelector:
        pool: db
      tolerations:
        - key: dedicated
          value: db
          effect: NoSchedule
          tolerationSeconds: 3600
      containers:
        - name: postgres
          image: registry.example/postgres:1.4
