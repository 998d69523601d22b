# These values do not show their namespace.
notebook:
  nodeSelector:
    pool: gpu
  tolerations:
    - {key: dedicated, value: gpu, effect: NoSchedule}
