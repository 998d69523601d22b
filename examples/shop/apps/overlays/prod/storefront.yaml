apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 6
  template:
    spec:
      tolerations:
        - operator: Exists  # added during the Black Friday outage
