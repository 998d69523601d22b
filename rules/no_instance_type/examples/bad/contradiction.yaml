apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
spec:
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: karpenter.k8s.aws/instance-cpu, operator: In, values: ["4", "8"]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["8"]}
