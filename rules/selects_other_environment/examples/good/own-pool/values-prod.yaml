nodeSelector:
  pool: prod
