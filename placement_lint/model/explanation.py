"""What `explain` says: each workload against each group of alike nodes."""

from collections.abc import Iterable, Mapping
from dataclasses import field
from typing import Literal

from placement_lint.model.finding import Location
from placement_lint.model.gap import Skipped
from placement_lint.model.provenance import Provenance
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
    members: tuple[int, ...] = ()
    """Which of the cluster's pools these are, in the same order. Two may have one name."""


@record
class InForce:
    """A toleration or a label demand. `source` is `written`, or says what added it and where."""

    text: str
    source: str


@record
class Disruption:
    """May one healthy pod be evicted while all replicas are ready? `reasons` are clauses."""

    verdict: Literal["allowed", "blocked", "unknown"] = "unknown"
    reasons: tuple[str, ...] = ()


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
    disruption: Disruption = field(default_factory=Disruption)
    obstacle: str = ""
    """What stops its pods before any node is tried, such as a refusal by the API server."""
    holders: tuple[str, ...] = ()
    """Clauses that name the pods which hold a node's room, port or domain."""
    controller: str = ""
    """For a pod in a dump, what made it."""
    title: str = ""
    """As findings name it. For a fragment, that is its release or its object."""
    closest_title: str = ""
    """`closest` as findings name it: `Node a-1 (and 2 like it)`."""
    closest_member: int | None = None


@record
class Tenant:
    """A workload that may land on a pool. `requests` are one pod's, in thousandths."""

    workload: str
    """As messages name it: `Deployment shop/web`."""
    location: Location
    rendering: str
    replicas: int | None
    requests: Mapping[str, int]


@record
class PoolRoom:
    """One resource of a pool, in thousandths, less what DaemonSets take.

    `requested` is what its dependants ask for together. A size of None is unlimited or unknown.
    """

    resource: str
    requested: int
    smallest: int | None
    largest: int | None


@record
class PoolExplanation:
    """A declared pool, or the `Node` objects of one pool."""

    name: str
    kind: str
    cluster: str
    location: Location
    min_size: int
    max_size: int | None
    dependants: tuple[Tenant, ...] = ()
    """Those that can land nowhere else, the largest first."""
    others: tuple[Tenant, ...] = ()
    """Those that may land here or elsewhere."""
    daemon_sets: tuple[Tenant, ...] = ()
    room: tuple[PoolRoom, ...] = ()
    estimated: bool = False
    """The room is worked out from instance types."""
    members: tuple[int, ...] = ()
    """As in `GroupOutcome`."""
    labels: tuple[str, ...] = ()
    taints: tuple[str, ...] = ()


LossKind = Literal["no-node", "fewer-replicas", "volume-stuck", "drain-held"]


@record
class Loss:
    """What one workload suffers when some nodes go. `reason` is a clause."""

    kind: LossKind
    workload: str
    location: Location
    cluster: str
    rendering: str
    reason: str
    placed_before: int | None = None
    placed_after: int | None = None


@record
class Outage:
    """What `--without` found."""

    without: tuple[str, ...]
    gone: tuple[str, ...]
    """The nodes and pools that go altogether."""
    narrowed: tuple[str, ...]
    """The pools that keep only their other nodes."""
    losses: tuple[Loss, ...]
    unharmed: int
    unknown: int
    """How many workloads could not be judged, or had no node to begin with."""
    crowding: tuple[str, ...] = ()
    """On workloads that each fit what is left, but not together."""


@record
class Explanation:
    workloads: tuple[WorkloadExplanation, ...]
    notices: tuple[str, ...] = ()
    """Sentences on what holds for the whole run, such as nodes taken as empty."""
    skipped: tuple[Skipped, ...] = ()
    pools: tuple[PoolExplanation, ...] = ()
    """Under `--pool`, those asked for; for the audit page, all."""
    outage: Outage | None = None
    provenance: Provenance | None = None
    """For the audit page's header and its links."""
    in_detail: bool = True
    """Whether text shows each workload, or only the answer on a pool or an outage."""


def replicas_together(workloads: Iterable[WorkloadExplanation]) -> list[list[WorkloadExplanation]]:
    """A controller's pods, where all that is said of them is the same."""
    alike: dict[object, list[WorkloadExplanation]] = {}
    for one in workloads:
        said = one.controller, one.cluster, one.groups, one.notes, one.tolerations, one.selectors
        alike.setdefault(said if one.controller else id(one), []).append(one)
    return list(alike.values())
