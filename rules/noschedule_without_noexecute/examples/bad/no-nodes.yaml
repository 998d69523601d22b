# The taint's effect is not known.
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
        - {key: dedicated, value: db, effect: NoSchedule}
      containers:
        - name: postgres
          image: registry.example/postgres:1.4
