# The host path shows what this agent is for.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  template:
    metadata:
      labels: {pool: general}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: gpu}
spec:
  template:
    metadata:
      labels: {pool: gpu}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: dedicated, value: gpu, effect: NoSchedule}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: shipper, namespace: kube-system}
spec:
  selector: {matchLabels: {app: shipper}}
  template:
    metadata: {labels: {app: shipper}}
    spec:
      volumes:
        - name: logs
          hostPath: {path: /var/log}
      containers:
        - name: shipper
          image: registry.example/shipper:1.4
