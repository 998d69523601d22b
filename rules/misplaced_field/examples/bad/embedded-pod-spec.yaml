jobs:
  - name: nightly
    spec:
      containers:
        - name: test
          image: registry.example/test:1.4
          nodeSelector: {pool: ci}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {labelSelector: {matchLabels: {job: nightly}}, topologyKey: kubernetes.io/hostname}
