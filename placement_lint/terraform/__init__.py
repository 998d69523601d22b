"""Terraform and OpenTofu source to located trees of evaluated resources.

Nothing here knows of Kubernetes. `project.Project` is the way in.
"""
