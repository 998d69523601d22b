apiVersion: eks.aws.upbound.io/v1beta1
kind: NodeGroup
metadata: {name: ml}
spec:
  forProvider:
    scalingConfig: [{minSize: 1, maxSize: 2}]
    labels: {team: ml}
    taint: [{key: dedicated, value: ml, effect: NO_SCHEDULE}]
