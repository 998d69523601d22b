# The controller makes a pod for the small node too, where it does not fit.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  allocatable: {cpu: "8", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: edge-1
status:
  allocatable: {cpu: "1", memory: 16Gi, pods: "110"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: scanner, namespace: kube-system}
spec:
  selector: {matchLabels: {app: scanner}}
  template:
    metadata: {labels: {app: scanner}}
    spec:
      containers:
        - name: scanner
          image: registry.example/scanner:1.4
          resources: {requests: {cpu: 2}}
