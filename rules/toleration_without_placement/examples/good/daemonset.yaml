# An agent is meant to run on the other nodes as well.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: v1
kind: Node
metadata:
  name: batch-1
  labels: {pool: batch}
spec:
  taints:
    - {key: dedicated, value: batch, effect: NoSchedule}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: auditor, namespace: kube-system}
spec:
  selector: {matchLabels: {app: auditor}}
  template:
    metadata: {labels: {app: auditor}}
    spec:
      tolerations:
        - {key: dedicated, value: batch, effect: NoSchedule}
      containers:
        - name: auditor
          image: registry.example/auditor:1.4
