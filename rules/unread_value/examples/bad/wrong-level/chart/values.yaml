worker:
  nodeSelector: {}
