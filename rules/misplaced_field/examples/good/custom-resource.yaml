# A custom resource has a layout of its own.
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: main, namespace: monitoring}
spec:
  nodeSelector:
    pool: monitoring
