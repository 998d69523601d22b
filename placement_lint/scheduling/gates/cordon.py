"""Mirrors the NodeUnschedulable plugin: `spec.unschedulable` blocks even without its taint."""

from collections.abc import Iterator

from placement_lint.model.pod import NO_SCHEDULE, Pod
from placement_lint.model.pool import Pool, Taint
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.tolerance import UNSCHEDULABLE, first_tolerating, may_tolerate

EVENT = "node(s) were unschedulable"


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        if pool.cordon is None:
            return
        taint = Taint(pool.cordon, UNSCHEDULABLE, "", NO_SCHEDULE)
        if first_tolerating(pod.tolerations, taint):
            return
        if may_tolerate(pod, taint):
            yield Reason("it is cordoned, and the pod's tolerations are not all known")
        else:
            yield Reason("it is cordoned", EVENT, f"uncordon {pool.name}", offered=pool.cordon)

    return reasons


GATE = Gate("cordon", lambda pod: (pod.tolerations, pod.unknown_tolerations), _prepare)
