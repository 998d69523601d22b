"""Terraform's built-in functions, as far as real pools and releases use them."""

from placement_lint.terraform.functions import (  # noqa: F401  They fill the table.
    collections,
    encoding,
    files,
    numbers,
    sets,
    strings,
)
from placement_lint.terraform.functions.table import call

__all__ = ["call"]
