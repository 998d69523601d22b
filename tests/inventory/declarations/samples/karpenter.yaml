apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu}
spec:
  template:
    metadata: {labels: {team: ml}}
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: default}
      taints:
        - {key: dedicated, value: ml, effect: NoSchedule}
      startupTaints: [{key: node.cilium.io/agent-not-ready, effect: NoExecute}]
      requirements:
        - {key: beta.kubernetes.io/arch, operator: In, values: [amd64, arm64]}
        - {key: kubernetes.io/arch, operator: NotIn, values: [arm64]}
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gte, values: ["8"]}
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: DoesNotExist}
        - {key: tenant, operator: Exists}
