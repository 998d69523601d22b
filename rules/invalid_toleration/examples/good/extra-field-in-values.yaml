# The chart may read a field of its own.
reports:
  nodeSelector:
    pool: batch
  tolerations:
    - {key: dedicated, operator: Exists, enabled: true}
