"""What Kubernetes does with a pod, as pure functions."""
