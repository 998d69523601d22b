apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: shop, region: eu-west-1}
managedNodeGroups:
  - name: batch
    instanceType: m5.large
    labels: {pool: batch}
    minSize: 1
    maxSize: 2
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
      nodeSelector: {pool: batch}
      containers:
        - name: main
          image: encoder:1
          resources:
            requests: {cpu: 1500m}
