apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: ml}
spec:
  clusterRef: {name: prod}
  nodeLocations: [us-central1-a, us-central1-b]
  autoscaling: {minNodeCount: 1, maxNodeCount: 3}
  nodeConfig:
    labels: {team: ml}
    taint:
      - {key: dedicated, value: ml, effect: NO_SCHEDULE}
