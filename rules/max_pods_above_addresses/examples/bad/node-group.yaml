apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
addons:
  - name: vpc-cni
    configurationValues: '{"env": {"ENABLE_PREFIX_DELEGATION": "false"}}'
managedNodeGroups:
  - name: general
    instanceType: t3.medium
    maxPodsPerNode: 110
