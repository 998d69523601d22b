# The value is filled in at deployment.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: tenant}
spec:
  template:
    metadata:
      labels: {pool: tenant}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: tenant, value: "${TENANT}", effect: NoSchedule}
