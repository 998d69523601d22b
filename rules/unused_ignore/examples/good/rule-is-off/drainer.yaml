apiVersion: apps/v1
kind: Deployment
metadata: {name: drainer, namespace: shop}
spec:
  selector: {matchLabels: {app: drainer}}
  template:
    metadata: {labels: {app: drainer}}
    spec:
      tolerations:
        # placement-lint: ignore[empty-key-exists] must run while nodes drain
        - operator: Exists
      containers:
        - name: drainer
          image: registry.example/drainer:1.4
