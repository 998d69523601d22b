# This is right for most clusters.
apiVersion: apps/v1
kind: Deployment
metadata: {name: upgrader, namespace: shop}
spec:
  selector: {matchLabels: {app: upgrader}}
  template:
    metadata: {labels: {app: upgrader}}
    spec:
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - name: upgrader
          image: registry.example/upgrader:1.4
