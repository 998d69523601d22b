# An empty value would change nothing.
worker:
  nodeSelector:
    pool: batch
  tolerations: []
