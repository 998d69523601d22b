"""Trees to pools: declarations, platforms, Terraform, and our own pool file."""
