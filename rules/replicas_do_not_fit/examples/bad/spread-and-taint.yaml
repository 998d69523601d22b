# Zone c is closed, yet counts as empty, so a and b may take only one pod each.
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
    - {key: dedicated, value: gpu, effect: NoSchedule}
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
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: shop}
spec:
  selector: {matchLabels: {app: trainer}}
  template:
    metadata: {labels: {app: trainer}}
    spec:
      nodeSelector:
        topology.kubernetes.io/zone: c
      tolerations:
        - {key: dedicated, value: gpu, effect: NoSchedule}
      containers:
        - name: trainer
          image: registry.example/trainer:1.4
