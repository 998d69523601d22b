reserved:
  - {nodes: {pool: gpu}, namespaces: [training]}
