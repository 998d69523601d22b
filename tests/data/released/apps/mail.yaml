apiVersion: apps/v1
kind: Deployment
metadata: {name: mail, namespace: lab}
spec:
  selector: {matchLabels: {app: mail}}
  template:
    metadata: {labels: {app: mail}}
    spec:
      nodeSelector: {pool: gpu}
      containers:
        - name: main
          image: registry.example/mail:1.4
