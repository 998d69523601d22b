# The toleration with no key covers the other spelling.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: auditor, namespace: kube-system}
spec:
  selector: {matchLabels: {app: auditor}}
  template:
    metadata: {labels: {app: auditor}}
    spec:
      tolerations:
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - operator: Exists
      containers:
        - name: auditor
          image: registry.example/auditor:1.4
