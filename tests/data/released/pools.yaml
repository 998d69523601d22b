kind: PlacementLintPools
version: 1
complete: true
platform: eks
pools:
  - name: general
    zones: [a]
    labels:
      eks.amazonaws.com/nodegroup: general
      kubernetes.io/os: linux
      pool: general
    capacity: {cpu: 8, memory: 16Gi, pods: 110}
    exact: true
  - name: gpu
    zones: [a]
    labels:
      eks.amazonaws.com/nodegroup: gpu
      kubernetes.io/os: linux
      pool: gpu
    taints: ["nvidia.com/gpu=present:NoSchedule"]
    capacity: {cpu: 8, memory: 200Gi, pods: 110}
    exact: true
