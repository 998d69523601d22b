apiVersion: karpenter.sh/v1alpha5
kind: Provisioner
metadata: {name: ml}
spec:
  providerRef: {name: a}
  labels: {team: ml}
  taints: [{key: dedicated, value: ml, effect: NoSchedule}]
