"""What `explain` says: each workload against each group of alike nodes."""

from typing import Literal

from placement_lint.model.finding import Location
from placement_lint.model.gap import Skipped
from placement_lint.model.record import record

Outcome = Literal["schedules", "blocked", "unknown", "stays", "evicted"]


@record
class GroupOutcome:
    nodes: tuple[str, ...]
    """The names of nodes or pools that fare alike."""
    outcome: Outcome
    reasons: tuple[str, ...] = ()
    eviction: str = ""
    """When a pod there would be evicted: `evicted after 30 s by dedicated:NoExecute`."""


@record
class InForce:
    """A toleration or a label demand. `source` is `written`, or says what added it and where."""

    text: str
    source: str


@record
class WorkloadExplanation:
    kind: str
    namespace: str
    name: str
    location: Location
    cluster: str
    rendering: str
    groups: tuple[GroupOutcome, ...]
    tolerations: tuple[InForce, ...] = ()
    selectors: tuple[InForce, ...] = ()
    event: str | None = None
    """The FailedScheduling tally as Kubernetes words it, or None if the first pod has a node."""
    wanted: int | None = None
    placed: int | None = None
    """None when the nodes or the number of replicas are not known."""
    closest: str = ""
    """When no node takes the pod, the one that comes nearest."""
    changes: tuple[str, ...] = ()
    """The smallest changes that together open the closest node."""
    snippet: str = ""
    """Tolerations to paste, where they are among those changes."""
    notes: tuple[str, ...] = ()
    """Sentences on the replicas left over, the rollout, and what was assumed."""


@record
class Explanation:
    workloads: tuple[WorkloadExplanation, ...]
    notices: tuple[str, ...] = ()
    """Sentences on what holds for the whole run, such as nodes taken as empty."""
    skipped: tuple[Skipped, ...] = ()
