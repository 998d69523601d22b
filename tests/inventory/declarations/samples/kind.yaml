apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: worker
    labels: {team: ml}
    kubeadmConfigPatches:
      - |
        kind: JoinConfiguration
        nodeRegistration:
          taints:
            - {key: dedicated, value: ml, effect: NoSchedule}
  - role: control-plane
