# The template reads worker.nodeSelector.
nodeSelector:
  pool: batch
