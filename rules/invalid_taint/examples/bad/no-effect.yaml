# Unlike a toleration, a taint needs an effect.
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
spec:
  taints:
    - {key: dedicated, value: gpu}
