# Nothing shows that every node needs this one.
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
metadata: {name: image-cache, namespace: kube-system}
spec:
  selector: {matchLabels: {app: image-cache}}
  template:
    metadata: {labels: {app: image-cache}}
    spec:
      containers:
        - name: image-cache
          image: registry.example/image-cache:1.4
