# Taints belong to the Node's spec.
apiVersion: v1
kind: Node
metadata:
  name: web-1
  labels: {pool: web}
  taints:
    - {key: dedicated, value: web, effect: NoSchedule}
