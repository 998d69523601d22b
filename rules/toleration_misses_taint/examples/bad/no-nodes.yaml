agent:
  tolerations: [{key: arm, value: "true"}]
collector:
  tolerations: [{key: arm, value: "true"}]
speaker:
  tolerations: [{key: arm}]
