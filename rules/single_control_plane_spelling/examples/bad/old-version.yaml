# Before 1.25, kubeadm set the old spelling.
# flags: --kubernetes-version 1.23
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
      containers:
        - name: auditor
          image: registry.example/auditor:1.4
