"""Mirrors the VolumeBinding plugin, for the node affinity of a claim's volume."""

from collections.abc import Iterator

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.gates.node_affinity import mismatches


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        for mount in pod.mounts:
            failures = mismatches((), mount.reach, pool)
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
