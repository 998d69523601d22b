"""Which workloads meet which pools."""

from placement_lint.clusters.assemble import MARKS, clusters_of, tells_cluster
from placement_lint.clusters.configured import configured_clusters

__all__ = ["MARKS", "clusters_of", "configured_clusters", "tells_cluster"]
