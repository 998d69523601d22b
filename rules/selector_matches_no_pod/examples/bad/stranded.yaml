# Every pod on the node is listed, and the term looks past the one that it means.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {kubernetes.io/hostname: worker-1}
---
apiVersion: v1
kind: Pod
metadata: {name: redis, namespace: cache, labels: {app: redis}}
spec:
  nodeName: worker-1
  containers:
    - name: redis
      image: registry.example/redis:1.4
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  selector: {matchLabels: {app: checkout}}
  template:
    metadata: {labels: {app: checkout}}
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: redis}
      containers:
        - name: checkout
          image: registry.example/checkout:1.4
