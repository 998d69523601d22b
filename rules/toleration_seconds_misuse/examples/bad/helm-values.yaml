# The pods made from these values are refused in the same way.
api:
  tolerations:
    - key: node.kubernetes.io/unreachable
      operator: Exists
      effect: NoSchedule
      tolerationSeconds: 30
