# The patch repeats the base's toleration.
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  template:
    spec:
      tolerations:
        - {key: dedicated, value: db, effect: NoSchedule}
        - {key: spot, operator: Exists}
