"""What is tried, and how it came out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Kind = Literal[
    "pod", "replicas", "rollout", "daemonset", "eviction", "admission", "disruption", "headroom"
]
Order = Literal["scored", "first", "last", "scattered"]
"""Which of the feasible nodes each replica gets."""

SUBJECT = {"role": "subject"}
"""The label of the pods under test, which no other pod has."""


class HarnessError(Exception):
    """The control plane could not be started, or did not answer. This is no disagreement."""


@dataclass(frozen=True)
class Scenario:
    """One object, put into a `world` of namespaces, nodes, volumes and running pods."""

    kind: Kind
    world: tuple[Json, ...]
    subject: Json
    order: Order = "scored"
    beside: tuple[Json, ...] = ()
    """Budgets, quotas and other workloads, which come and go with the subject."""

    @property
    def manifests(self) -> tuple[Json, ...]:
        return (*self.world, *self.beside, self.subject)


class Difference(NamedTuple):
    aspect: str
    real: object
    ours: object

    def __str__(self) -> str:
        return f"{self.aspect}: Kubernetes has {self.real!r}, placement-lint {self.ours!r}"


def unless_equal(aspect: str, real: object, ours: object) -> Iterator[Difference]:
    if real != ours:
        yield Difference(aspect, real, ours)


class Comparison(NamedTuple):
    """`outcomes` say in a few words what Kubernetes did, so that a run can show what it covered."""

    outcomes: list[str]
    differences: list[Difference]


def template_of(manifest: Json) -> Json:
    """The mapping with a pod's `metadata` and `spec`."""
    template: Json = manifest.get("spec", {}).get("template", manifest)
    return template
