# A node that one term excludes is admitted by the other.
search:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}
          - matchExpressions:
              - {key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}
