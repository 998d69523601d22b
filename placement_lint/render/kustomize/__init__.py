"""Builds kustomizations with the real program, and finds the base or patch behind a field."""
