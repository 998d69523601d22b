apiVersion: apps/v1
kind: Deployment
metadata: {name: blue, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: blue}}
  template:
    metadata:
      labels: {app: blue, team: a}
    spec:
      containers:
        - name: main
          image: blue:1
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: green, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: green}}
  template:
    metadata:
      labels: {app: green, team: a}
    spec:
      containers:
        - name: main
          image: green:1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: team, namespace: shop}
spec:
  minAvailable: 1
  selector:
    matchLabels: {team: a}
