nodeSelector: {kubernetes.io/arch: arm64}
tolerations: [{key: kubernetes.io/arch, value: arm64, effect: NoSchedule}]
