nodeSelector:
  pool: staging
