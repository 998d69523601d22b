# A preference for a label that is gone strands nothing.
apiVersion: apps/v1
kind: Deployment
metadata: {name: upgrader, namespace: shop}
spec:
  selector: {matchLabels: {app: upgrader}}
  template:
    metadata: {labels: {app: upgrader}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: node-role.kubernetes.io/master, operator: Exists}
      containers:
        - name: upgrader
          image: registry.example/upgrader:1.4
