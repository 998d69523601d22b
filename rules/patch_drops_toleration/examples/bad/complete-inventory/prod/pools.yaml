apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: db}
spec:
  template:
    metadata:
      labels: {pool: db}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: dedicated, value: db, effect: NoSchedule}
