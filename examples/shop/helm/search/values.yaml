replicas: 3
resources:
  requests: {memory: 48Gi}
nodeSelector:
  pool: highmem
tolerations:
  - {key: dedicated, value: highmem, effect: NoSchedule}
