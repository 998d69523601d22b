# The value is a string.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
spec:
  taints:
    - key: gpu
      value: "true"
      effect: NoSchedule
