# The values select a pool whose taint they do not tolerate.
trainer:
  nodeSelector:
    pool: gpu
  tolerations: []
