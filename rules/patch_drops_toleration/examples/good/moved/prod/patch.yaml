# The patch also sends the pod to another pool.
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  template:
    spec:
      nodeSelector:
        pool: spot
      tolerations:
        - {key: spot, operator: Exists}
