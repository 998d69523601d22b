"""Node declarations to pools: one small module for each kind, over shared readers."""

from placement_lint.inventory.declarations.registry import (
    KINDS,
    WORDS,
    declares_nodes,
    pools_in,
    taint_blocks,
)

__all__ = ["KINDS", "WORDS", "declares_nodes", "pools_in", "taint_blocks"]
