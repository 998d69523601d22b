apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: worker
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: report, namespace: shop}
spec:
  selector: {matchLabels: {app: report}}
  template:
    metadata: {labels: {app: report}}
    spec:
      nodeSelector: {kubernetes.azure.com/priority: spot}
      containers: [{name: main, image: "registry.example/report:1.4"}]
