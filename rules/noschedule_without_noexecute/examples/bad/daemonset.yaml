# The agent runs, but not on the database nodes.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: db-1
  labels: {pool: db}
spec:
  taints:
    - {key: dedicated, value: db, effect: NoExecute}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: fluent-bit, namespace: kube-system}
spec:
  selector: {matchLabels: {app: fluent-bit}}
  template:
    metadata: {labels: {app: fluent-bit}}
    spec:
      tolerations:
        - {key: dedicated, value: db, effect: NoSchedule}
      containers:
        - name: fluent-bit
          image: registry.example/fluent-bit:1.4
