replicaCount: 2
containers: [{name: proxy, image: "registry.example/proxy:1.4"}]
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: kubernetes.io/hostname}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: []
