apiVersion: apps/v1
kind: Deployment
metadata:
  name: recommender
spec:
  replicas: 2
  selector:
    matchLabels: {app: recommender}
  template:
    metadata:
      labels: {app: recommender}
    spec:
      containers:
        - name: recommender
          image: registry.example.com/shop/recommender:1.3.0
      # Holds the whole catalogue in memory.
      tolerations:
        - {key: dedicated, value: highmem}
