apiVersion: apps/v1
kind: DaemonSet
metadata: {name: fluent-bit, namespace: kube-system}
spec:
  selector: {matchLabels: {app: fluent-bit}}
  template:
    metadata: {labels: {app: fluent-bit}}
    spec:
      tolerations:
        - {key: dedicated, value: db, effect: NoSchedule}
      containers:
        - name: fluent-bit
          image: registry.example/fluent-bit:1.4
