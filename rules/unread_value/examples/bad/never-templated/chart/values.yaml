# The template passes on the selector, but not the tolerations.
worker:
  nodeSelector:
    pool: batch
  tolerations:
    - {key: dedicated, value: batch, effect: NoSchedule}
