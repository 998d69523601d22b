"""Node pools. A `Node` is a pool of one; an autoscaled pool is a set of possible nodes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import field
from typing import Literal

from placement_lint.model.document import Field
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Unreadable
from placement_lint.model.machine import Machines
from placement_lint.model.pod import PREFER_NO_SCHEDULE, Request, Selector
from placement_lint.model.pool_spec import PoolSpec
from placement_lint.model.record import entity, record

HOSTNAME = "kubernetes.io/hostname"
OS = "kubernetes.io/os"
ARCH = "kubernetes.io/arch"
ZONE = "topology.kubernetes.io/zone"
REGION = "topology.kubernetes.io/region"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
EVERY_LABEL = ""
EVERY_NODES_LABELS = (HOSTNAME, OS, ARCH, ZONE)
"""Nodes that no file declares have these too, with any value."""
CONTROL_PLANE = "node-role.kubernetes.io/control-plane"
MASTER = "node-role.kubernetes.io/master"
COMPUTE_TYPE = "eks.amazonaws.com/compute-type"

KARPENTER = "Karpenter"
AUTOPILOT = "Autopilot cluster"

Platform = Literal["", "eks", "gke", "aks", "openshift"]
Setter = Literal["", "kubelet", "Karpenter", "Talos worker"]
"""Who puts a declared label on a node, where that limits its key."""


@record
class Taint:
    """`added_by` names the platform that sets the taint without being asked."""

    at: Field = field(compare=False)
    key: str
    value: str
    effect: str
    added_by: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.key}{'=' if self.value else ''}{self.value}:{self.effect}"

    @property
    def repels(self) -> bool:
        """`PreferNoSchedule` only lowers a node's score."""
        return self.effect != PREFER_NO_SCHEDULE


@record
class Label:
    """What one label can be on the nodes of a pool.

    The pool offers a node for each of `values`. None leaves the value open: any that meets
    `limits` may occur, and none is promised. An `optional` label may also be absent.
    """

    at: Field = field(compare=False)
    values: tuple[str, ...] | None
    limits: Selector = ()
    optional: bool = False
    set_by: Setter = field(default="", compare=False)

    @property
    def value(self) -> str | None:
        """The value, if every node of the pool has the same."""
        if self.values is not None and len(self.values) == 1 and not self.optional:
            return self.values[0]
        return None


@entity
class Pool:
    """Nodes that were declared together.

    A label that is not in `labels` is absent, unless its key starts with one of `open_labels`,
    which the declaration does not settle; the empty prefix leaves every key open. `absent_labels`
    are the exceptions to those prefixes.
    """

    at: Field
    """The declaration's name."""
    kind: str
    """What declares it, as messages say it: `Node`, `NodePool`, `node group`."""
    name: str
    labels: Mapping[str, Label] = field(default_factory=dict)
    open_labels: tuple[str, ...] = ()
    absent_labels: frozenset[str] = frozenset()
    taints: tuple[Taint, ...] = ()
    startup_taints: tuple[Taint, ...] = ()
    """Removed once a node is ready, so pods need not tolerate them."""
    unknown_taints: bool = False
    """There may be more taints than could be read."""
    cordon: Field | None = None
    allocatable: Mapping[str, int] | None = None
    """Per node, in thousandths of each unit. None when the declaration does not say."""
    min_size: int = 0
    max_size: int | None = None
    """None when unlimited or unknown."""
    platform: Platform = ""
    cluster: str = ""
    """The cluster that the declaration names, if any."""
    managed: bool = False
    """A `Node` whose labels show a managed or autoscaled pool, whose siblings may be at zero."""
    stub: bool = False
    """A `Node` with nothing but a label or two: a patch on an unknown node."""
    listed: bool = False
    """It is declared with the cluster itself, where the cluster's other pools are listed too."""
    one_off: bool = False
    """A command or one machine's config adds it, which shows nothing of the other pools."""
    serves: tuple[PodFilter, ...] | None = None
    """For Fargate, the only pods that get a node. None lets every pod try."""
    machines: Machines | None = None
    """The instance types that its nodes may be, where `allocatable` is not given."""
    limits: tuple[Request, ...] = ()
    """Karpenter's caps on the capacity of all its nodes together."""
    size_at: Field | None = None
    """Where `max_size` is written."""
    autoscaler: str = ""
    """`KARPENTER`, if that launches its nodes."""
    beside: frozenset[str] = frozenset()
    """Other sources of nodes that its declaration shows the cluster to have."""
    gaps: tuple[Gap, ...] = ()
    """What in its declaration can change a node, and was not evaluated."""
    spec: PoolSpec = field(default_factory=PoolSpec)

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def is_node(self) -> bool:
        return self.kind == "Node"

    @property
    def is_fargate(self) -> bool:
        return any(taint.key == COMPUTE_TYPE and taint.value == "fargate" for taint in self.taints)

    @property
    def is_auto_mode(self) -> bool:
        """Whether EKS Auto Mode runs its nodes, and their Karpenter too."""
        return COMPUTE_TYPE in self.labels and self.labels[COMPUTE_TYPE].value == "auto"

    def label(self, key: str) -> Label | None:
        """What the label can be, or None if no node of the pool has it."""
        known = self.labels.get(key)
        if known is None and key.startswith(self.open_labels) and key not in self.absent_labels:
            return Label(self.at, None, optional=True)
        return known


def undeclared_sources(pools: Collection[Pool]) -> set[str]:
    """The sources of nodes that these pools show their cluster to have, and do not declare."""
    sources = {source for pool in pools for source in pool.beside}
    if any(pool.autoscaler == KARPENTER and KARPENTER not in pool.beside for pool in pools):
        sources.discard(KARPENTER)
    return sources


@record
class PodFilter:
    """Pods of a namespace that have some labels. Both may hold `*` and `?`."""

    namespace: str
    labels: tuple[tuple[str, str], ...] = ()
    sure: bool = field(default=True, compare=False)
    """False where a `*` stands for what could not be read."""


@record
class Inventory:
    """The pools of one `--nodes` path, and whether they are all there are."""

    pools: tuple[Pool, ...]
    complete: bool
    before: tuple[Pool, ...] | None = None
    """For a Terraform plan, the pools as they are until it is applied."""
    gaps: tuple[Gap, ...] = ()
    unreadable: tuple[Unreadable, ...] = ()


class Inventories(dict[str, Inventory]):
    """The inventory at each path of nodes that has been read."""

    def at(self, paths: Iterable[str]) -> Inventory:
        parts = [self[path] for path in dict.fromkeys(paths)]
        pools = tuple(pool for part in parts for pool in part.pools)
        complete = all(part.complete for part in parts) and not undeclared_sources(pools)
        return Inventory(pools, complete)

    @property
    def has_plan(self) -> bool:
        """Whether one is a Terraform plan, which knows the earlier nodes too."""
        return any(inventory.before is not None for inventory in self.values())
