"""The nodes that a user hands over: dumps, declarations, Terraform's JSON and pool files."""

from placement_lint.extract.inventory.paths import read_inventory

__all__ = ["read_inventory"]
