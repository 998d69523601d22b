"""Flux: its Kustomization and its HelmRelease."""
