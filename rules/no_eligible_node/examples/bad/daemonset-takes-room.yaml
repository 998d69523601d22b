apiVersion: v1
kind: Node
metadata:
  name: worker
  labels: {kubernetes.io/hostname: worker}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: kube-system}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata:
      labels: {app: logs}
    spec:
      containers:
        - name: main
          image: logs:1
          resources:
            requests: {cpu: 600m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: encoder, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: encoder}}
  template:
    metadata:
      labels: {app: encoder}
    spec:
      containers:
        - name: main
          image: encoder:1
          resources:
            requests: {cpu: 3500m}
