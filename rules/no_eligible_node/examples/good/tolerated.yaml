# It tolerates the taint of the pool that it selects.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {pool: gpu}
spec:
  taints:
    - {key: dedicated, value: gpu, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: shop}
spec:
  selector: {matchLabels: {app: trainer}}
  template:
    metadata: {labels: {app: trainer}}
    spec:
      nodeSelector:
        pool: gpu
      tolerations:
        - {key: dedicated, value: gpu, effect: NoSchedule}
      containers:
        - name: trainer
          image: registry.example/trainer:1.4
