"""Node declarations to pools: one small module for each kind, over shared readers."""

from placement_lint.inventory.declarations.registry import (
    KEYS,
    KINDS,
    WORDS,
    declares_nodes,
    pools_in,
    taint_blocks,
)

__all__ = ["KEYS", "KINDS", "WORDS", "declares_nodes", "pools_in", "taint_blocks"]
