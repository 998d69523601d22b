# These values do not show what kind of workload they are for.
webhook:
  tolerations:
    - operator: Exists
