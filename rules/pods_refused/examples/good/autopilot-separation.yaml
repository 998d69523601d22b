apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata: {name: shop}
spec:
  location: europe-west1
  enableAutopilot: true
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
    spec:
      nodeSelector: {team: shop}
      tolerations: [{key: team, value: shop, effect: NoSchedule}]
      containers:
        - name: main
          image: web:1
