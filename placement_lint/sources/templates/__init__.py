"""Reads the literal parts of a team's own Go, Jinja and Terraform templates, and runs none."""
