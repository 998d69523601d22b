version: v1alpha1
machine:
  type: worker
  nodeLabels: {team: ml}
  nodeTaints:
    dedicated: ml:NoSchedule
cluster: {clusterName: prod}
