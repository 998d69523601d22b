# The Route shows OpenShift, which kept the old spelling.
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: console, namespace: shop}
spec:
  to: {kind: Service, name: console}
---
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
