# Charts ship a blank toleration to show the fields.
webhook:
  tolerations:
    - {key: "", operator: "", value: "", effect: ""}
