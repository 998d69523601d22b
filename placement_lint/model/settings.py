"""What the tables of known keys and the user's config say about a repository."""

from collections.abc import Mapping
from dataclasses import field
from fnmatch import fnmatchcase
from typing import Literal

from placement_lint.model.document import Field
from placement_lint.model.pod import Selector, Toleration
from placement_lint.model.record import record
from placement_lint.model.version import KUBERNETES

TaintRole = Literal[
    "dedicated", "permission", "spot", "control-plane", "condition", "startup", "platform"
]
"""Why nodes carry a taint. Only a `dedicated` or `spot` one suggests that its pods want them."""


@record
class Deprecation:
    """`gone` means that current nodes no longer carry the label."""

    replacement: str
    gone: bool = False


@record
class ImpliedTaint:
    """A platform puts `taint`, as NoSchedule, on the nodes with `label`. Both are `key=value`."""

    platform: str
    label: str
    taint: str


@record
class Injection:
    """What a mutating policy adds to the pods of some namespaces, or with none, of all."""

    namespaces: tuple[str, ...]
    tolerations: tuple[Toleration, ...]
    node_selector: Selector


@record
class Reservation:
    """Nodes on which only the pods of some namespaces may land."""

    at: Field
    nodes: Selector
    namespaces: tuple[str, ...]


@record
class Settings:
    version: tuple[int, int] = KUBERNETES
    taint_roles: Mapping[str, TaintRole] = field(default_factory=dict)
    """By key, or by a pattern with `*`. The first pattern that matches counts."""
    deprecated_labels: Mapping[str, Deprecation] = field(default_factory=dict)
    zonal_provisioners: frozenset[str] = frozenset()
    unattached_storage: tuple[str, ...] = ()
    noschedule_only: frozenset[str] = frozenset()
    implied_taints: tuple[ImpliedTaint, ...] = ()
    injected: tuple[Injection, ...] = ()
    reserved: tuple[Reservation, ...] = ()

    def role(self, taint_key: str) -> TaintRole:
        if role := self.taint_roles.get(taint_key):
            return role
        for pattern, role in self.taint_roles.items():
            if "*" in pattern and fnmatchcase(taint_key, pattern):
                return role
        return "dedicated"
