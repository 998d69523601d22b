# The environment's list replaces the chart's.
tolerations:
  - {key: spot, operator: Exists}
