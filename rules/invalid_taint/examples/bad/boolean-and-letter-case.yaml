# kubectl reads true as a boolean, and effects are case-sensitive.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
spec:
  taints:
    - key: gpu
      value: true
      effect: Noschedule
