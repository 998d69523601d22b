"""Finds Kubernetes placement mistakes in a GitOps repository, with no cluster."""
