# One key may have several effects.
apiVersion: v1
kind: Node
metadata:
  name: db-1
spec:
  taints:
    - {key: dedicated, value: db, effect: NoSchedule}
    - {key: dedicated, value: db, effect: NoExecute}
