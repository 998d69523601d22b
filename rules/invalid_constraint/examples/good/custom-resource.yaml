# Here nodeSelector is a label selector, and not a pod's field.
apiVersion: example.com/v1
kind: TuningProfile
metadata: {name: low-latency}
spec:
  nodeSelector:
    matchLabels: {pool: edge}
