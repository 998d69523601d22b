nodeSelector:
  pool: db
tolerations:
  - {key: dedicated, value: db, effect: NoSchedule}
