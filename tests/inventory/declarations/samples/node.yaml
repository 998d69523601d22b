apiVersion: v1
kind: Node
metadata: {name: ml, labels: {team: ml}}
spec:
  taints:
    - {key: dedicated, value: ml, effect: NoSchedule}
