# NoSchedule is the effect of a cordon and of the control plane's taint.
apiVersion: v1
kind: Node
metadata:
  name: cp-1
  labels: {node-role.kubernetes.io/control-plane: ""}
spec:
  taints:
    - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {pool: general}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api, namespace: shop}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      tolerations:
        - {operator: Exists, effect: NoSchedule}
      containers:
        - name: api
          image: registry.example/api:1.4
