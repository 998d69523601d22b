# An agent may well be meant to run everywhere.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-exporter, namespace: kube-system}
spec:
  selector: {matchLabels: {app: node-exporter}}
  template:
    metadata: {labels: {app: node-exporter}}
    spec:
      tolerations:
        - operator: Exists
      containers:
        - name: node-exporter
          image: registry.example/node-exporter:1.4
