# Charts ship an agent for each operating system.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {kubernetes.io/os: linux}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: windows-exporter, namespace: kube-system}
spec:
  selector: {matchLabels: {app: windows-exporter}}
  template:
    metadata: {labels: {app: windows-exporter}}
    spec:
      nodeSelector:
        kubernetes.io/os: windows
      containers:
        - name: windows-exporter
          image: registry.example/windows-exporter:1.4
