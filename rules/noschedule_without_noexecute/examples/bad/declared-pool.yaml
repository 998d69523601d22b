# Other pools may exist, so this is no proof.
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: db}
spec:
  template:
    metadata:
      labels: {pool: db}
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      taints:
        - {key: dedicated, value: db, effect: NoExecute}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      nodeSelector:
        pool: db
      tolerations:
        - {key: dedicated, value: db, effect: NoSchedule}
      containers:
        - name: postgres
          image: registry.example/postgres:1.4
