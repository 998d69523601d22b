"""What a pod asks of a node.

Values compare by meaning: `at`, the place where one was written, plays no part in equality.
`added_by` names the mechanism behind a value that the manifest does not show.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from placement_lint.model.document import Field
from placement_lint.model.record import entity, record

NO_SCHEDULE = "NoSchedule"
PREFER_NO_SCHEDULE = "PreferNoSchedule"
NO_EXECUTE = "NoExecute"
EFFECTS = (NO_SCHEDULE, PREFER_NO_SCHEDULE, NO_EXECUTE)
_FLAGS = ("", "true", "false", "yes", "no", "enabled")


@record
class Toleration:
    """An empty key stands for every key, and an empty effect for every effect."""

    at: Field = field(compare=False)
    key: str = ""
    operator: str = "Equal"
    value: str = ""
    effect: str = ""
    seconds: int | None = None
    added_by: str = field(default="", compare=False)

    @classmethod
    def read(cls, item: Field, added_by: str = "") -> Toleration:
        key, operator, value, effect = (item[k].raw for k in ("key", "operator", "value", "effect"))
        seconds = item["tolerationSeconds"].integer
        return cls(item, key, operator or "Equal", value, effect, seconds, added_by)

    def __str__(self) -> str:
        sign = {"Gt": ">", "Lt": "<"}.get(self.operator, "=")
        subject = (self.key or "*") + (f"{sign}{self.value}" if self.value else "")
        return subject + (f":{self.effect}" if self.effect else "")


@record
class Requirement:
    """One demand on one label. An entry of a nodeSelector is `In` with one value."""

    at: Field = field(compare=False)
    key: str
    operator: str
    values: tuple[str, ...] = ()
    added_by: str = field(default="", compare=False)

    def __str__(self) -> str:
        values = ", ".join(self.values)
        several = len(self.values) > 1
        return {
            "In": f"{self.key} in ({values})" if several else f"{self.key}={values}",
            "NotIn": f"{self.key} notin ({values})" if several else f"{self.key}!={values}",
            "Exists": self.key,
            "DoesNotExist": f"!{self.key}",
            "Gt": f"{self.key}>{values}",
            "Lt": f"{self.key}<{values}",
        }[self.operator]

    @property
    def words(self) -> tuple[str, ...]:
        """What tells its nodes from others: its values or, for a mere flag, the key's name."""
        named = tuple(value for value in self.values if value.lower() not in _FLAGS)
        return named or (self.key.rpartition("/")[2],)


Selector = tuple[Requirement, ...]


@record
class NodeTerm:
    """One alternative of a node affinity. `names` are its `matchFields`.

    A `partial` term has further demands that could not be read.
    """

    at: Field = field(compare=False)
    labels: Selector = ()
    names: Selector = ()
    partial: bool = False


@record
class PodTerm:
    """A pod affinity or anti-affinity term.

    A selector of None matches nothing and an empty one everything. With no `namespaces` and no
    `namespace_selector`, the term looks in the pod's own namespace.
    """

    at: Field = field(compare=False)
    topology_key: str
    selector: Selector | None
    namespaces: tuple[str, ...] = ()
    namespace_selector: Selector | None = None
    match_label_keys: tuple[str, ...] = ()
    mismatch_label_keys: tuple[str, ...] = ()
    required: bool = True


@record
class Spread:
    """A topology spread constraint. It is `required` under `DoNotSchedule`."""

    at: Field = field(compare=False)
    topology_key: str
    selector: Selector | None
    max_skew: int = 1
    min_domains: int = 1
    honors_affinity: bool = True
    honors_taints: bool = False
    match_label_keys: tuple[str, ...] = ()
    required: bool = True


@record
class Request:
    """An amount of one resource, in thousandths of its unit."""

    at: Field = field(compare=False)
    resource: str
    milli: int


Role = Literal["container", "init", "sidecar", "pod", "overhead"]


@record
class Resources:
    """The requests and limits of a container or of the pod itself, or a RuntimeClass's overhead.

    A `sidecar` is an init container that keeps running.
    """

    at: Field = field(compare=False)
    role: Role
    requests: tuple[Request, ...]
    limits: tuple[Request, ...] = ()

    def __str__(self) -> str:
        holder = self.at.parent
        return f"the container {holder['name'].raw}" if holder and self.is_container else "the pod"

    @property
    def is_container(self) -> bool:
        return self.role not in ("pod", "overhead")


@record
class HostPort:
    at: Field = field(compare=False)
    port: int
    protocol: str = "TCP"
    address: str = "0.0.0.0"


@record
class Mount:
    """A claim that the pod uses, and the nodes from which its volume can be reached.

    `reach` is filled in once the claim is looked up: alternatives, of which none means anywhere.
    Until the mount is `settled`, the volume may turn out to be more limited than that.
    """

    at: Field = field(compare=False)
    claim: str
    reach: tuple[NodeTerm, ...] = ()
    settled: bool = False


@entity
class Pod:
    """A pod spec, as far as it bears on placement.

    What could not be read, or would be refused, is left out and its field named in `unknown`:
    `labels`, `nodeName`, `nodeSelector`, `nodeAffinity`, `preference`, `podAffinity`, `spread`,
    `resources`, `runtimeClass`, `priorityClass` or `namespace`.
    `unknown_tolerations` has the keys of such tolerations, with the empty key for any.
    `node_terms` is the required node affinity; with none, every node matches.
    """

    namespace: str = "default"
    labels: Mapping[str, str] = field(default_factory=dict)
    node_name: str = ""
    node_selector: Selector = ()
    node_terms: tuple[NodeTerm, ...] = ()
    preferred_terms: tuple[NodeTerm, ...] = ()
    tolerations: tuple[Toleration, ...] = ()
    affinity: tuple[PodTerm, ...] = ()
    anti_affinity: tuple[PodTerm, ...] = ()
    spreads: tuple[Spread, ...] = ()
    requests: tuple[Request, ...] = ()
    resources: tuple[Resources, ...] = ()
    """The parts that `requests` is made of."""
    host_ports: tuple[HostPort, ...] = ()
    mounts: tuple[Mount, ...] = ()
    runtime_class: str = ""
    priority_class: str = ""
    has_deadline: bool = False
    scheduler: str = ""
    host_network: bool = False
    terminating: bool = False
    fargate: bool | None = None
    """Whether a Fargate profile that selects the pod takes it. None when that cannot be told."""
    unknown: frozenset[str] = frozenset()
    unknown_tolerations: frozenset[str] = frozenset()

    @property
    def demands(self) -> Selector:
        """Every hard demand on node labels, from the selector and from any affinity term."""
        return self.node_selector + tuple(r for term in self.node_terms for r in term.labels)
