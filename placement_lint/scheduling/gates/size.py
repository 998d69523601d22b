"""A pool that may have no nodes takes no pod. One that can scale from zero does."""

from collections.abc import Iterator

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason

_EVENT = "node(s) did not exist"
_ON_EVERY_NODE = ("cpu", "memory")


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def reasons(pool: Pool) -> Iterator[Reason]:
        zero = (one for one in pool.limits if not one.milli and one.resource in _ON_EVERY_NODE)
        if pool.max_size == 0:
            change = f"raise the size of {pool}"
            yield Reason("its size is limited to 0", _EVENT, change, offered=pool.size_at)
        elif limit := next(zero, None):
            change = f"raise the limit on {limit.resource} of {pool}"
            yield Reason(f"its {limit.resource} is limited to 0", _EVENT, change, offered=limit.at)
        elif (machines := pool.machines) and not machines.types:
            yield Reason(
                "no instance type meets its requirements",
                _EVENT,
                f"loosen the requirements of {pool}",
                offered=machines.at,
                estimated=bool(machines.names),
            )

    return reasons


GATE = Gate("size", lambda pod: None, _prepare)
