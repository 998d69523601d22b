# This is the Deployment's spec, not the pod's.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  tolerations:
    - {key: dedicated, value: web, effect: NoSchedule}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector:
        pool: web
      containers:
        - name: web
          image: registry.example/web:1.4
