# A template is no YAML until it is rendered.
nodeSelector:
%{ for key, value in labels ~}
  ${key}: ${value}
%{ endfor ~}
