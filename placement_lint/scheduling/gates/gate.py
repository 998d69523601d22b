"""What every gate is, and what it answers."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.pod import Pod, Requirement
from placement_lint.model.pool import Pool, Taint
from placement_lint.model.record import record
from placement_lint.scheduling.cluster_state import ClusterState, Daemons
from placement_lint.scheduling.labels import Verdict


@record
class Reason:
    """Why a node refuses a pod or, with no `event`, why that cannot be told.

    `text` is a clause about the node, `event` the scheduler's words for it, and `change` the
    smallest change that lifts it. `asked` and `offered` are the fields on the two sides.
    """

    text: str
    event: str = ""
    change: str = ""
    asked: Field | None = None
    offered: Field | None = None
    taint: Taint | None = None
    demand: Requirement | None = None
    gap: float = 0
    """The share of a request that the node lacks."""
    daemons: Daemons = ()
    """The DaemonSets that take what the pod lacks."""
    estimated: bool = False
    """It rests on an estimate, so it closes the node and proves nothing."""

    @property
    def closed(self) -> bool:
        return bool(self.event)


Filter = Callable[[Pool], Iterable[Reason]]


class Gate(NamedTuple):
    """Unlike the scheduler's filters, a gate gives every reason and not only the first.

    `prepare` does once for a pod what the scheduler does in PreFilter. `reads` is all of the pod
    that can sway the verdict, so pods that agree on it share one. In a state that
    is `personal` for the gate, more of the pod matters, and verdicts are not shared.
    """

    name: str
    reads: Callable[[Pod], Hashable]
    prepare: Callable[[Pod, ClusterState], Filter]
    personal: Callable[[ClusterState], object] = lambda state: False


def verdict_of(reasons: Iterable[Reason]) -> Verdict:
    verdict = Verdict.OPEN
    for reason in reasons:
        if reason.event:
            return Verdict.CLOSED
        verdict = Verdict.UNKNOWN
    return verdict
