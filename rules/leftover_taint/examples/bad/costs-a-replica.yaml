# The forgotten taint closes zone c, and the spread then holds back a replica.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {topology.kubernetes.io/zone: a}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: {topology.kubernetes.io/zone: b}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels: {topology.kubernetes.io/zone: c}
spec:
  taints:
    - {key: maintenance, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: queue}}
      containers:
        - name: queue
          image: registry.example/queue:1.4
