# The affinity keeps it off Fargate.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: prod, region: eu-west-1}
managedNodeGroups:
  - {name: general, minSize: 2, maxSize: 4}
fargateProfiles:
  - name: jobs
    selectors: [{namespace: jobs}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: auditor, namespace: kube-system}
spec:
  selector: {matchLabels: {app: auditor}}
  template:
    metadata: {labels: {app: auditor}}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
      tolerations:
        - operator: Exists
      containers:
        - name: auditor
          image: registry.example/auditor:1.4
