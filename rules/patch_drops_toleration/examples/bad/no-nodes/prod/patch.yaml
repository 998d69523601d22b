# The selector has the lost toleration's value, which shows that it is needed.
apiVersion: apps/v1
kind: Deployment
metadata: {name: postgres, namespace: shop}
spec:
  template:
    spec:
      tolerations:
        - {key: spot, operator: Exists}
