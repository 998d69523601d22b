"""Mirrors the VolumeBinding plugin, for the node affinity of a claim's volume."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.pod import NodeTerm, Pod
from placement_lint.model.pool import ZONE, Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.gates.node_affinity import mismatches

_DRIVERS_ZONES = (
    "topology.ebs.csi.aws.com/zone",
    "topology.ebs.csi.eks.amazonaws.com/zone",
    "topology.gke.io/zone",
    "topology.disk.csi.azure.com/zone",
)


def _by_zone(term: NodeTerm, pool: Pool) -> NodeTerm:
    """A CSI driver copies a node's zone to a key of its own, which no pool declares.

    Azure's driver gives the empty value to a node in no zone.
    """
    if pool.is_node or ZONE not in pool.labels:
        return term
    labels = (
        replace(demand, key=ZONE)
        if demand.key in _DRIVERS_ZONES and demand.key not in pool.labels and all(demand.values)
        else demand
        for demand in term.labels
    )
    return replace(term, labels=tuple(labels))


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        for mount in pod.mounts:
            failures = mismatches((), tuple(_by_zone(term, pool) for term in mount.reach), pool)
            if closed := [failure for failure in failures if failure.closed]:
                needs = listed(str(failure.demand or "a node") for failure in closed)
                yield Reason(
                    f"the volume of claim {mount.claim} needs {needs}",
                    "node(s) didn't match PersistentVolume's node affinity",
                    f"give claim {mount.claim} a volume that {pool.name} can reach",
                    mount.at,
                    closed[0].asked,
                )
            elif not mount.settled:
                yield Reason(f"the volume of claim {mount.claim} is not in the input")
            elif failures:
                yield Reason(f"whether it can reach the volume of claim {mount.claim} is not known")

    return reasons


GATE = Gate("volumes", lambda pod: tuple((m.reach, m.settled) for m in pod.mounts), _prepare)
