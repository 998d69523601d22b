"""The outcome of a check, with all that a report needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from placement_lint.model.explanation import Explanation
from placement_lint.model.finding import Finding, Location
from placement_lint.model.gap import Coverage, Skipped
from placement_lint.model.record import record


@record
class RulePage:
    """A rule's documentation. `summary` is the first paragraph of the Markdown in `text`."""

    id: str
    summary: str
    text: str


@record
class ClusterSummary:
    """What was known of one cluster's nodes. The only cluster of a tree has no name."""

    name: str
    complete: bool
    workloads: int
    pools: Mapping[str, int]
    """How many declarations of each kind: `{"NodePool": 3}`."""
    sources: tuple[str, ...]
    """The files that declare them."""


@record
class Move:
    """A workload whose pools or placed replicas a change alters. None stands for unknown."""

    workload: str
    location: Location
    cluster: str
    rendering: str
    pools_before: tuple[str, ...]
    pools_after: tuple[str, ...]
    placed_before: int | None = None
    placed_after: int | None = None
    wanted: int | None = None
    evictions: tuple[str, ...] = ()
    """One clause for each new NoExecute taint: `evicted from gpu by dedicated=ml:NoExecute`."""
    causes: tuple[Location, ...] = ()
    """Where those taints are written."""


@record
class PlacementDiff:
    """What `--since` found."""

    base: str
    """The revision compared with, as a person would name it."""
    moves: tuple[Move, ...] = ()
    resolved: tuple[Finding, ...] = ()
    unchecked: tuple[Skipped, ...] = ()
    """Changed files that could not be checked. With any, never say that nothing moved."""


@dataclass(frozen=True, slots=True)
class Result:
    findings: tuple[Finding, ...] = ()
    """What the minimum severity lets through, ordered by path, line, column and rule."""
    errors: int = 0
    warnings: int = 0
    notes: int = 0
    """The three counts include hidden findings."""
    failed: bool = False
    """Whether a finding is at or above the failing severity."""
    hidden: Mapping[str, int] = field(default_factory=dict)
    """How many findings of each rule lie below the minimum severity."""
    files: int = 0
    manifests: int = 0
    """Files that hold a Kubernetes object or a placement field."""
    workloads: int = 0
    skipped: tuple[Skipped, ...] = ()
    ignored: int = 0
    baselined: int = 0
    fixed: int = 0
    patch: str = ""
    """The fixes that `--diff` would make."""
    clusters: tuple[ClusterSummary, ...] = ()
    notices: tuple[str, ...] = ()
    """Sentences on what more could have been checked, and how."""
    rules: tuple[RulePage, ...] = ()
    """The rules that ran."""
    prefix: str = ""
    """The working directory, relative to the repository root: empty, or such as `deploy/`."""
    diff: PlacementDiff | None = None
    explanation: Explanation | None = None
    """Made on request, for the audit page."""
    coverage: Coverage = field(default_factory=Coverage)
    about_gaps: tuple[str, ...] = field(default=(), repr=False)
    """Those of `notices` that only sum up gaps. A report that lists the gaps leaves them out."""
