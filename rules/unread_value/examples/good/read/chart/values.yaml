# The value is where the template reads it.
worker:
  nodeSelector:
    pool: batch
