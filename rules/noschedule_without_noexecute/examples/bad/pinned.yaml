# nodeName gets the pod past NoSchedule, but not past NoExecute.
apiVersion: v1
kind: Node
metadata:
  name: db-1
  labels: {pool: db}
spec:
  taints:
    - {key: dedicated, value: db, effect: NoExecute}
---
apiVersion: v1
kind: Pod
metadata: {name: restore, namespace: shop}
spec:
  nodeName: db-1
  tolerations:
    - {key: dedicated, value: db, effect: NoSchedule}
  containers:
    - name: restore
      image: registry.example/restore:1.4
