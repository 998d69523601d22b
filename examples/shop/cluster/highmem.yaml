apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: highmem
spec:
  limits:
    cpu: 64
  template:
    metadata:
      labels:
        pool: highmem
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-category, operator: In, values: [r]}
      taints:
        - {key: dedicated, value: highmem, effect: NoExecute}
