# The closing quote has no opening one, and so is part of the key.
reports:
  nodeSelector:
    pool: batch
  tolerations:
    - key: dedicated"
      operator: Exists
