# The selector comes from a policy, and the manifest does not show it.
injected:
  - {namespaces: [shop], nodeSelector: {pool: shop}}
