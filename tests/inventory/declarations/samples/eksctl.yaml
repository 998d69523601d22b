apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: prod, region: eu-west-1}
availabilityZones: [eu-west-1a, eu-west-1b]
nodeGroups:
  - name: ml
    desiredCapacity: 2
    labels: {team: ml}
    taints:
      dedicated: ml:NoSchedule
managedNodeGroups:
  - {name: cheap, spot: true, minSize: 0, maxSize: 9, taints: [{key: spot, effect: NoExecute}]}
fargateProfiles:
  - {name: jobs, selectors: [{namespace: "batch-*", labels: {run: fargate}}]}
