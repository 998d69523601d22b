# The nodes have only the new zone label, so the rule keeps nothing apart.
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue, namespace: shop}
spec:
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: failure-domain.beta.kubernetes.io/zone
              labelSelector: {matchLabels: {app: queue}}
      containers:
        - name: queue
          image: registry.example/queue:1.4
