prometheusSpec:
  containers: [{name: proxy, image: "registry.example/proxy:1.4"}]
  nodeSelector: {pool: monitoring}
  podAntiAffinity: hard
