# From 1.35, a feature gate allows Gt and Lt.
# flags: --kubernetes-version 1.35
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  selector: {matchLabels: {app: reports}}
  template:
    metadata: {labels: {app: reports}}
    spec:
      nodeSelector:
        pool: batch
      tolerations:
        - {key: example.com/uptime, operator: Gt, value: "950"}
      containers:
        - name: reports
          image: registry.example/reports:1.4
