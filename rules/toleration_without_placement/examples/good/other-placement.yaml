# nodeName, a RuntimeClass and an extended resource each choose the nodes.
apiVersion: v1
kind: Pod
metadata: {name: debug, namespace: shop}
spec:
  nodeName: batch-1
  tolerations:
    - {key: dedicated, value: batch, effect: NoSchedule}
  containers:
    - name: debug
      image: registry.example/debug:1.4
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sandbox, namespace: shop}
spec:
  selector: {matchLabels: {app: sandbox}}
  template:
    metadata: {labels: {app: sandbox}}
    spec:
      runtimeClassName: gvisor
      tolerations:
        - {key: sandbox.gke.io/runtime, value: gvisor, effect: NoSchedule}
      containers:
        - name: sandbox
          image: registry.example/sandbox:1.4
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer, namespace: shop}
spec:
  selector: {matchLabels: {app: trainer}}
  template:
    metadata: {labels: {app: trainer}}
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: trainer
          image: registry.example/trainer:1.4
          resources: {limits: {nvidia.com/gpu: 1}}
