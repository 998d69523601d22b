"""A pool that may have no nodes takes no pod. One that can scale from zero does."""

from collections.abc import Iterator

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        if pool.max_size == 0:
            change = f"raise the size of {pool}"
            yield Reason("its size is limited to 0", "node(s) did not exist", change)

    return reasons


GATE = Gate("size", lambda pod: None, _prepare)
