# Another layer of values may add the selector.
reports:
  tolerations:
    - {key: dedicated, value: batch, effect: NoSchedule}
