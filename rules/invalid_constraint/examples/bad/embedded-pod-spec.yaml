jobs:
  - name: nightly
    spec:
      containers: [{name: test, image: "registry.example/test:1.4"}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname}
