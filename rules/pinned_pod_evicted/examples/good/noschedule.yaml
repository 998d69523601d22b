# NoSchedule binds only the scheduler.
apiVersion: v1
kind: Node
metadata:
  name: storage-1
  labels: {pool: storage}
spec:
  taints:
    - {key: dedicated, value: storage, effect: NoSchedule}
---
apiVersion: v1
kind: Pod
metadata: {name: repair, namespace: shop}
spec:
  nodeName: storage-1
  containers:
    - name: repair
      image: registry.example/repair:1.4
