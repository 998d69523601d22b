schedule: "30 1 * * *"
bucket: shop-etcd-backups
nodeSelector:
  node-role.kubernetes.io/control-plane: ""
tolerations:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
