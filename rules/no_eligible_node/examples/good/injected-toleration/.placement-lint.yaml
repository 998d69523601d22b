# A policy adds the toleration.
injected:
  - namespaces: [shop]
    tolerations:
      - {key: dedicated, value: gpu, effect: NoSchedule}
