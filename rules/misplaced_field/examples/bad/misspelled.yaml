# The field's name is plural.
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
      toleration:
        - {key: dedicated, value: web, effect: NoSchedule}
      containers:
        - name: web
          image: registry.example/web:1.4
