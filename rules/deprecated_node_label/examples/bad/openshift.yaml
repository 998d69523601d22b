# The Route shows OpenShift, whose nodes kept the label.
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: console, namespace: shop}
spec:
  to: {kind: Service, name: console}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: upgrader, namespace: shop}
spec:
  selector: {matchLabels: {app: upgrader}}
  template:
    metadata: {labels: {app: upgrader}}
    spec:
      nodeSelector:
        node-role.kubernetes.io/master: ""
      tolerations:
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - name: upgrader
          image: registry.example/upgrader:1.4
