apiVersion: v1
kind: Node
metadata:
  name: storage-1
  labels: {pool: storage}
spec:
  taints:
    - {key: dedicated, value: storage, effect: NoExecute}
