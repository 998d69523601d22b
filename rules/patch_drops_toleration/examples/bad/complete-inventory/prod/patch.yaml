# With every node known, the pod has none.
# flags: --complete-inventory
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  template:
    spec:
      tolerations:
        - {key: spot, operator: Exists}
