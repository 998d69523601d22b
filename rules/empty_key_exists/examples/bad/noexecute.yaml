# This takes the place of the 300 s tolerations that Kubernetes would add.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres, namespace: shop}
spec:
  selector: {matchLabels: {app: postgres}}
  template:
    metadata: {labels: {app: postgres}}
    spec:
      tolerations:
        - {operator: Exists, effect: NoExecute}
      containers:
        - name: postgres
          image: registry.example/postgres:1.4
