agent:
  nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}
