# The two fields stand in one column.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector:
        pool: web
      tolerations:
        - {key: dedicated, value: web, effect: NoSchedule}
      containers:
        - name: web
          image: registry.example/web:1.4
