# Nothing is rendered for the exporter.
worker:
  nodeSelector:
    pool: batch
exporter:
  enabled: false
  nodeSelector:
    pool: monitoring
