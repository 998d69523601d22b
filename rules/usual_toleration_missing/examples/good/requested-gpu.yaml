nodeSelector: {cloud.google.com/gke-accelerator: nvidia-l4}
resources: {limits: {nvidia.com/gpu: 1}}
