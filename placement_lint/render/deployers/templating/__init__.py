"""Go templates, as far as Argo CD and helmfile use them. helm runs those of a chart."""
