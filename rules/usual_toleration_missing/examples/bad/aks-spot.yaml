apiVersion: apps/v1
kind: Deployment
metadata: {name: report, namespace: shop}
spec:
  selector: {matchLabels: {app: report}}
  template:
    metadata: {labels: {app: report}}
    spec:
      nodeSelector: {kubernetes.azure.com/scalesetpriority: spot}
      containers: [{name: main, image: "registry.example/report:1.4"}]
