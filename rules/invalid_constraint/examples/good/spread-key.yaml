# The API server does not check the syntax of a spread's topologyKey.
apiVersion: apps/v1
kind: Deployment
metadata: {name: queue, namespace: shop}
spec:
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: example.com/rack/row
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: queue}}
      containers:
        - name: queue
          image: registry.example/queue:1.4
