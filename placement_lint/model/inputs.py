"""What reading a repository turns up besides workloads and nodes."""

from collections.abc import Callable
from typing import Literal

from placement_lint.model.document import Document, Field
from placement_lint.model.gap import Gap
from placement_lint.model.record import record
from placement_lint.model.version import KUBERNETES

BlockKind = Literal[
    "tolerations",
    "toleration",
    "taints",
    "nodeSelector",
    "affinity",
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
    "topologySpreadConstraints",
    "volumeAffinity",
    "budget",
    "quota",
    "limitRange",
]


@record
class Unreadable:
    """A file that should have been readable. `reason` is a clause: `it holds binary data`."""

    at: Field
    reason: str
    remedy: str

    @property
    def as_gap(self) -> Gap:
        span = self.at.span
        return Gap("unreadable", span.path, span.line, f"unreadable: {self.reason}", self.remedy)


@record
class Block:
    """A placement field that the API server will validate.

    It is `strict` in a built-in kind. Elsewhere it may pass through a chart or an operator first.
    """

    at: Field
    kind: BlockKind
    owner: str
    strict: bool = True
    version: tuple[int, int] = KUBERNETES
    in_pod_spec: bool = False
    """It stands in a pod spec that something other than a built-in kind holds."""


@record
class UnreadValue:
    """A placement value, set for a chart, that reaches no rendered object."""

    at: Field
    chart: str
    enabled: bool
    """Whether its component is switched on in some rendering that leaves the value unread."""
    renderings: tuple[str, ...] = ()
    key: str = ""
    """Its route within the values, such as `webhook.tolerations`."""
    near: tuple[str, ...] = ()
    """The keys that it may have been meant for. The chart is known to read each."""
    dependencies: tuple[str, ...] = ()
    """Those of the chart, if the value is under none of them, and no rendering has told more."""
    is_leftover: bool = False
    """It is for a component that the chart does not have, and the pods tolerate as much anyway."""
    effect: str = ""
    """If the chart does read it, but in another shape: what the chart does with it."""


@record
class UnrenderedRelease:
    """A Helm release whose chart was not rendered. `values` are the documents that stand for it."""

    at: Field
    name: str
    namespace: str
    values: tuple[Document, ...]
    chart: str = ""
    """The name of a remote chart, if nothing but values that we have shapes its pods."""
    value: Callable[[tuple[str, ...]], Field] | None = None
    """With `chart`: what its layers set at a route."""


@record
class Suppression:
    """One rule id of an ignore comment, or one baseline entry."""

    at: Field
    source: Literal["ignore comment", "baseline entry"]
    rule: str
    used: bool
    known_rules: tuple[str, ...]
    path: str = ""
    """For a baseline entry, the file that it is about."""
