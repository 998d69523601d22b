# The agent loses the database pool.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: fluent-bit, namespace: kube-system}
spec:
  template:
    spec:
      tolerations:
        - {key: spot, operator: Exists}
