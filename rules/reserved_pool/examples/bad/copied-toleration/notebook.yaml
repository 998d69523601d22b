# Nothing stops another team from tolerating the taint.
apiVersion: apps/v1
kind: Deployment
metadata: {name: notebook, namespace: sandbox}
spec:
  selector: {matchLabels: {app: notebook}}
  template:
    metadata: {labels: {app: notebook}}
    spec:
      nodeSelector:
        pool: gpu
      tolerations:
        - {key: dedicated, value: gpu, effect: NoSchedule}
      containers:
        - name: notebook
          image: registry.example/notebook:1.4
