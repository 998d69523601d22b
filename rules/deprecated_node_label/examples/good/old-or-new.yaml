# Either label will do, so it works on old and new clusters.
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
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: node-role.kubernetes.io/master, operator: Exists}
              - matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      tolerations:
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - name: upgrader
          image: registry.example/upgrader:1.4
