worker:
  enabled: false
  nodeSelector:
    kubernetes.io/os: Linux
