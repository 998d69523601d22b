apiVersion: apps/v1
kind: Deployment
metadata: {name: import, namespace: shop}
spec:
  selector: {matchLabels: {app: import}}
  template:
    metadata: {labels: {app: import}}
    spec:
      nodeSelector: {pool: batch}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/import:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: export, namespace: shop}
spec:
  selector: {matchLabels: {app: export}}
  template:
    metadata: {labels: {app: export}}
    spec:
      nodeSelector: {pool: batch}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/export:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: resize, namespace: shop}
spec:
  selector: {matchLabels: {app: resize}}
  template:
    metadata: {labels: {app: resize}}
    spec:
      nodeSelector: {pool: batch}
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/resize:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/web:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/cart:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      tolerations: [{key: spot, operator: Exists}]
      containers: [{name: main, image: "registry.example/search:1.4"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: report, namespace: shop}
spec:
  selector: {matchLabels: {app: report}}
  template:
    metadata: {labels: {app: report}}
    spec:
      nodeSelector: {pool: batch}
      containers: [{name: main, image: "registry.example/report:1.4"}]
