"""Which workloads meet which pools."""

from placement_lint.clusters.assemble import clusters_of

__all__ = ["clusters_of"]
