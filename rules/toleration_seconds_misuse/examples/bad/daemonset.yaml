# The DaemonSet controller puts its own toleration in this one's place.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: auditor, namespace: kube-system}
spec:
  selector: {matchLabels: {app: auditor}}
  template:
    metadata: {labels: {app: auditor}}
    spec:
      tolerations:
        - key: node.kubernetes.io/unreachable
          operator: Exists
          effect: NoExecute
          tolerationSeconds: 30
      containers:
        - name: auditor
          image: registry.example/auditor:1.4
