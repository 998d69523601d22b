"""A cluster: its pools, its workloads, and the other objects that bear on where pods go."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import field, fields
from typing import Generic, Protocol, TypeVar

from placement_lint.model.document import Document, Field
from placement_lint.model.gap import Gap
from placement_lint.model.paths import shared_folders
from placement_lint.model.pod import NodeTerm, Request, Selector, Toleration
from placement_lint.model.policies import Policies
from placement_lint.model.pool import Pool
from placement_lint.model.record import entity, record
from placement_lint.model.settings import Settings
from placement_lint.model.workload import Claim, Workload

OF_CLASS = "(class) "
DEFAULT_CLASS = "(default)"


@record
class RuntimeClass:
    at: Field = field(compare=False)
    node_selector: Selector
    tolerations: tuple[Toleration, ...]
    overhead: tuple[Request, ...]


@record
class Namespace:
    """A `project_selector` replaces OpenShift's default one, even when it is empty.

    What its annotations hold that is not literal is left out, and marked as in a `Pod`.
    """

    at: Field = field(compare=False)
    labels: Mapping[str, str]
    node_selector: Selector = ()
    project_selector: Selector | None = None
    tolerations: tuple[Toleration, ...] = ()
    unknown: frozenset[str] = frozenset()
    unknown_tolerations: frozenset[str] = frozenset()


@record
class Volume:
    at: Field = field(compare=False)
    node_terms: tuple[NodeTerm, ...]


@record
class StorageClass:
    """`at` is its `volumeBindingMode`."""

    at: Field = field(compare=False)
    name: str
    provisioner: str
    waits_for_pod: bool | None
    topologies: tuple[NodeTerm, ...]
    spans_zones: bool = False
    """Its parameters ask for disks that any zone can attach."""


@record
class DefaultSelector:
    """OpenShift's `defaultNodeSelector`."""

    at: Field = field(compare=False)
    node_selector: Selector


class _Placed(Protocol):
    @property
    def at(self) -> Field: ...


T = TypeVar("T", bound=_Placed)


class Catalog(Generic[T]):
    """Objects by name. A repository may declare one name several times, once for each overlay."""

    def __init__(self, named: Iterable[tuple[str, T]] = ()) -> None:
        self._by_name: dict[str, list[T]] = {}
        for name, item in named:
            self._by_name.setdefault(name, []).append(item)

    @property
    def names(self) -> Collection[str]:
        return self._by_name.keys()

    def find(self, name: str, near: Document) -> T | None:
        """The declaration closest to `near`, unless equally close ones differ."""
        candidates = self._by_name.get(name, [])
        if len(candidates) > 1:
            closeness = [shared_folders(item.at.document.home, near.home) for item in candidates]
            best = max(closeness)
            candidates = [
                c for c, score in zip(candidates, closeness, strict=True) if score == best
            ]
        if candidates and all(item == candidates[0] for item in candidates[1:]):
            return candidates[0]
        return None

    def where(self, belongs: Callable[[Document], bool]) -> Catalog[T]:
        return Catalog(
            (name, item)
            for name, items in self._by_name.items()
            for item in items
            if belongs(item.at.document)
        )


@record
class Objects:
    """Claims are named `namespace/name`, and so is a volume that is reserved for one.
    Any other volume is also named by its class, after `OF_CLASS`.

    The default StorageClass is also named `DEFAULT_CLASS`.
    """

    runtime_classes: Catalog[RuntimeClass] = field(default_factory=Catalog)
    namespaces: Catalog[Namespace] = field(default_factory=Catalog)
    claims: Catalog[Claim] = field(default_factory=Catalog)
    volumes: Catalog[Volume] = field(default_factory=Catalog)
    storage_classes: Catalog[StorageClass] = field(default_factory=Catalog)
    default_selectors: Catalog[DefaultSelector] = field(default_factory=Catalog)
    policies: Policies = field(default_factory=Policies)

    def where(self, belongs: Callable[[Document], bool]) -> Objects:
        return Objects(*(getattr(self, one.name).where(belongs) for one in fields(self)))


@entity
class Cluster:
    name: str = ""
    pools: tuple[Pool, ...] = ()
    complete: bool = False
    """Whether the pools are all there are."""
    workloads: tuple[Workload, ...] = ()
    objects: Objects = field(default_factory=Objects)
    settings: Settings = field(default_factory=Settings)
    listed: bool = False
    """Its own declaration lists its pools, and nothing shows more. That is no proof."""
    openshift: bool = False
    k3s: bool = False
    """The files speak of k3s or RKE2."""
    has_local_default: bool = False
    """They speak of a distribution or a provisioner whose default StorageClass attaches nothing."""
    declared_elsewhere: Mapping[str, Gap] = field(default_factory=dict)
    """Label values that no pool has, with where a file that was not evaluated may declare each."""

    @property
    def seems_complete(self) -> bool:
        """That is enough for a warning, and not for an error."""
        return self.complete or self.listed
