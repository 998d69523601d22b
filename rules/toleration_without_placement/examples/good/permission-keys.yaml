# Pods tolerate these taints without wanting those nodes.
apiVersion: apps/v1
kind: Deployment
metadata: {name: dns, namespace: shop}
spec:
  selector: {matchLabels: {app: dns}}
  template:
    metadata: {labels: {app: dns}}
    spec:
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: kubernetes.io/arch, value: arm64, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - name: dns
          image: registry.example/dns:1.4
