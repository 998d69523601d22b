nodeSelector: {kubernetes.io/arch: arm64}
