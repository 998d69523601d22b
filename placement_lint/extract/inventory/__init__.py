"""The nodes that a user hands over: dumps, declarations, Terraform's JSON and pool files."""

from placement_lint.extract.inventory.paths import read_inventory
from placement_lint.extract.inventory.pool_file import pool_file_pools

__all__ = ["pool_file_pools", "read_inventory"]
