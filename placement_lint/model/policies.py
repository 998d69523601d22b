"""The objects that say how many pods there are, which are admitted, and which may be evicted."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import TypeAlias

from placement_lint.model.document import Document, Field
from placement_lint.model.pod import Request, Selector
from placement_lint.model.record import entity, record
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Claim

CRITICAL_CLASSES = {"system-cluster-critical": 2_000_000_000, "system-node-critical": 2_000_001_000}
"""The PriorityClasses that every cluster has."""


@record
class Share:
    """A number of pods, or a percentage of them."""

    at: Field = field(compare=False)
    number: int
    is_percentage: bool = False

    def __str__(self) -> str:
        return f"{self.at.name} {self.number}{'%' if self.is_percentage else ''}"

    def of(self, total: int) -> int:
        """A budget's percentages round up."""
        return -(-self.number * total // 100) if self.is_percentage else self.number


@record
class Budget:
    """A PodDisruptionBudget. A selector of None matches nothing and an empty one everything."""

    at: Field = field(compare=False)
    selector: Selector | None
    min_available: Share | None = None
    max_unavailable: Share | None = None
    unknown: bool = False
    """Its number, or a demand that `selector` leaves out, is not literal."""


@record
class OperatorBudget:
    """Settings from which an operator or a chart makes a budget that lets no pod go."""

    at: Field = field(compare=False)
    cause: str
    remedy: str
    paste: Plain = field(compare=False)
    holds_on_openshift: bool = True


@record
class ChartRollout:
    """Values from which a chart makes a Deployment that rolls over a claim."""

    at: Field = field(compare=False)
    title: str
    claim: Claim
    existing: str
    """The name of a claim that is used in its place."""
    paste: Plain = field(compare=False)


@record
class Autoscaler:
    """A HorizontalPodAutoscaler or a KEDA ScaledObject. A bound of None is not known."""

    at: Field = field(compare=False)
    target: tuple[str, str]
    """The kind and name of its workload."""
    least: int | None
    most: int | None
    least_at: Field = field(compare=False)
    most_at: Field = field(compare=False)


@record
class Bounds:
    """One item of a LimitRange, for each `Container` or each `Pod`, after the server's defaults."""

    type: str
    least: tuple[Request, ...] = ()
    most: tuple[Request, ...] = ()
    default_limits: tuple[Request, ...] = ()
    default_requests: tuple[Request, ...] = ()
    ratios: tuple[Request, ...] = ()


@record
class LimitRange:
    at: Field = field(compare=False)
    bounds: tuple[Bounds, ...]
    unknown: bool = False
    """Some of it is not literal."""


@record
class Quota:
    """A ResourceQuota. Its `scopes` are demands whose keys are the scopes' names."""

    at: Field = field(compare=False)
    hard: tuple[Request, ...]
    scopes: Selector = ()
    unknown: bool = False
    """Its scopes are not literal."""


@record
class PriorityClass:
    at: Field = field(compare=False)
    value: int | None


Policy: TypeAlias = (
    Budget | OperatorBudget | ChartRollout | Autoscaler | LimitRange | Quota | PriorityClass
)


@entity
class Policies:
    by_namespace: Mapping[str, tuple[Policy, ...]] = field(default_factory=dict)
    """PriorityClasses stand under the empty name."""
    may_be_patched: Callable[[Document], bool] = lambda document: False
    """Whether a kustomization or a layer that was not rendered may change the document."""
    source_of_defaults: Callable[[], str] = lambda: ""
    """A file that may give pods default requests and limits, and is not evaluated."""

    def where(self, belongs: Callable[[Document], bool]) -> Policies:
        kept = (
            (namespace, tuple(policy for policy in policies if belongs(policy.at.document)))
            for namespace, policies in self.by_namespace.items()
        )
        return replace(self, by_namespace={name: some for name, some in kept if some})


def title_of(policy: Policy) -> str:
    """As messages name it: `PodDisruptionBudget shop/web`."""
    document = policy.at.document
    namespace = f"{document.namespace}/" if document.namespace else ""
    return f"{document.kind} {namespace}{document.name}"
