"""Which objects are deployed with which.

The overlays of several environments may share one cluster here, for want of anything that tells
them apart. Objects of one kind and name are then alternatives, and each goes with those that are
written nearest to it.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Document
from placement_lint.model.origins import TerraformTarget
from placement_lint.model.paths import parent, shared_folders
from placement_lint.model.policies import (
    CRITICAL_CLASSES,
    Autoscaler,
    Budget,
    ChartRollout,
    LimitRange,
    OperatorBudget,
    PriorityClass,
    Quota,
)
from placement_lint.model.workload import Workload
from placement_lint.scheduling.scaling import Scale, scale_of

T = TypeVar("T")
P = TypeVar("P", Budget, OperatorBudget, ChartRollout, Autoscaler, LimitRange, Quota, PriorityClass)


class Nearness(NamedTuple):
    together: bool
    same_file: bool
    outer_folders: int
    folders: int


def batch_of(document: Document) -> object:
    """What it is applied with: its rendering, its Terraform environment, or else its folder."""
    origin = document.outermost.origin
    if origin and isinstance(origin.destination, TerraformTarget) and not origin.namespace:
        return origin.destination
    return origin or parent(document.path)


def nearness(one: Document, other: Document) -> Nearness:
    one, other = one.outermost, other.outermost
    written = one.origin is None and other.origin is None
    outer = (d.origin.entry_points[0] if d.origin else d.path for d in (one, other))
    return Nearness(
        batch_of(one) == batch_of(other),
        written and one.path == other.path,
        shared_folders(*outer),
        shared_folders(one.home, other.home),
    )


def nearest(items: list[T], document_of: Callable[[T], Document], to: Document) -> list[T]:
    if len(items) < 2:
        return items
    scores = [nearness(document_of(item), to) for item in items]
    best = max(scores)
    return [item for item, score in zip(items, scores, strict=True) if score == best]


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Companions:
    def __init__(self, cluster: Cluster) -> None:
        self._workloads = cluster.workloads
        self._policies = cluster.objects.policies
        self._every: dict[tuple[type, str | None], list[Any]] = {}
        self._nearest: dict[tuple[Document, str], list[Workload]] = {}
        self._in_namespace: dict[tuple[type, Workload], tuple[list[Any], bool]] = {}

    @cached_property
    def _alternatives(self) -> dict[str, list[Workload]]:
        return grouped((w for w in self._workloads if w.whole), lambda workload: workload.key)

    def every(self, kind: type[P], namespace: str | None = None) -> list[P]:
        """All of a kind, in one namespace or in any."""
        if (kind, namespace) not in self._every:
            known = self._policies.by_namespace
            lists = known.values() if namespace is None else [known.get(namespace, ())]
            self._every[kind, namespace] = [p for some in lists for p in some if type(p) is kind]
        return self._every[kind, namespace]

    def is_settled(self, *documents: Document) -> bool:
        """Whether they reach the cluster as they are read."""
        return not any(map(self._policies.may_be_patched, documents))

    def choose(self, candidates: Iterable[P], workload: Workload) -> tuple[list[P], bool]:
        """Those that go with the workload, and whether others that may are left out."""
        chosen, doubtful = [], False
        for named in grouped(candidates, lambda policy: policy.at.document.name).values():
            best = nearest(named, lambda policy: policy.at.document, workload.document)
            best = [policy for policy in best if self._goes_with(policy.at.document, workload)]
            if all(policy == best[0] for policy in best):
                chosen += best[:1]
            else:
                doubtful = True
        return chosen, doubtful

    def _goes_with(self, document: Document, workload: Workload) -> bool:
        """Of a workload's variants, only the nearest does."""
        if (asked := (document, workload.key)) not in self._nearest:
            variants = self._alternatives[workload.key]
            self._nearest[asked] = nearest(variants, lambda w: w.document, document)
        return workload in self._nearest[asked]

    def in_namespace(self, kind: type[P], workload: Workload) -> tuple[list[P], bool]:
        """The same, for what holds for a whole namespace.

        Objects that name no namespace share one only if they are applied together.
        """
        if not workload.whole or workload.pod.namespace not in self._policies.by_namespace:
            return [], False
        if (kind, workload) not in self._in_namespace:
            self._in_namespace[kind, workload] = self._choose_in_namespace(kind, workload)
        return self._in_namespace[kind, workload]

    def _choose_in_namespace(self, kind: type[P], workload: Workload) -> tuple[list[P], bool]:
        own = workload.document
        candidates = (
            policy
            for policy in self.every(kind, workload.pod.namespace)
            if (own.namespace and policy.at.document.namespace)
            or nearness(policy.at.document, own).together
        )
        return self.choose(candidates, workload)

    @cached_property
    def _autoscalers(self) -> dict[str, list[Autoscaler]]:
        """By the `key` of their workload."""
        return grouped(
            self.every(Autoscaler),
            lambda one: "{1} {0}/{2}".format(one.at.document.namespace or "default", *one.target),
        )

    def scale(self, workload: Workload) -> Scale:
        scalers = self._autoscalers.get(workload.key, []) if workload.whole else []
        return scale_of(workload, *self.choose(scalers, workload))

    @cached_property
    def _priorities(self) -> dict[str, list[PriorityClass]]:
        return grouped(self.every(PriorityClass), lambda one: one.at.document.name)

    @cached_property
    def priority_classes(self) -> set[str]:
        return {*CRITICAL_CLASSES, *self._priorities}

    def priority_classes_beside(self, workload: Workload) -> list[str]:
        """Those that are applied together with it."""
        batch = batch_of(workload.document)
        named = self._priorities.items()
        return [name for name, own in named if any(batch_of(c.at.document) == batch for c in own)]

    def priority(self, workload: Workload) -> int | None:
        """None if it is not known. Without a class, all pods have the same."""
        name = workload.pod.priority_class
        if not name:
            return None if "priorityClass" in workload.pod.unknown else 0
        values = {one.value for one in self._priorities.get(name, ())}
        return values.pop() if len(values) == 1 else CRITICAL_CLASSES.get(name)
