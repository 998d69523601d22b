"""Terraform's resources to pools."""
