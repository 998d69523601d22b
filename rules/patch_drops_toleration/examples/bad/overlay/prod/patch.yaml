# The patch means to add a toleration, and replaces the base's.
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  template:
    spec:
      tolerations:
        - {key: spot, operator: Exists}
