apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: arm}
spec:
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass, name: default}
      taints: [{key: arm, value: "true", effect: NoSchedule}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: sensors, namespace: tools}
spec:
  selector: {matchLabels: {app: sensors}}
  template:
    metadata: {labels: {app: sensors}}
    spec:
      containers: [{name: main, image: sensors:1}]
      tolerations: [{key: arm, value: "true", effect: NoExecute}]
