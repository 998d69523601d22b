# A key may have only one value for each effect.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
spec:
  taints:
    - {key: dedicated, value: gpu, effect: NoSchedule}
    - {key: dedicated, value: ml, effect: NoSchedule}
