"""Terraform's resources to pools.

`source` finds the resources in HCL, and `from_json` in a state or a plan. Both hand them to the
readers that `resources` lists.
"""
