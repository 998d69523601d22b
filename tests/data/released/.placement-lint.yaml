version: 1
exclude: [legacy/**]
rules: {unused-toleration: "off", empty-key-exists: error}
taints: {example.com/spot: permission}
fields: {allowedTaints: tolerations}
clusters:
  prod: {paths: [apps/**], nodes: [pools.yaml], complete: true}
injected:
  - {namespaces: [lab], tolerations: [{key: nvidia.com/gpu, operator: Exists}]}
reserved:
  - {nodes: {pool: gpu}, namespaces: [lab, shop]}
