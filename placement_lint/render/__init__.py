"""Runs Kustomize and Helm, and maps what they print back to its source."""
