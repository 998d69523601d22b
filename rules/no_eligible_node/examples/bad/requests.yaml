# No node is that large.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
        - name: search
          image: registry.example/search:1.4
          resources: {requests: {cpu: 8}}
