# A template is no YAML until it is rendered.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      {% if pool %}
      nodeSelector:
        pool: {{ pool }}
      {% endif %}
      containers:
        - name: web
          image: registry.example/web:1.4
