persistence:
  enabled: true
  size: 10Gi
