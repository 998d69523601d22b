# A pod may repeat a toleration, but a RuntimeClass may not.
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: gvisor}
handler: runsc
scheduling:
  nodeSelector:
    runtime: gvisor
  tolerations:
    - {key: sandbox, operator: Exists}
    - {key: sandbox, operator: Exists}
