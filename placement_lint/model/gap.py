"""What can bear on placement and was not judged."""

from collections.abc import Iterable
from dataclasses import field
from typing import Literal, NamedTuple

from placement_lint.model.record import record

GapKind = Literal[
    "no-nodes",
    "remote-chart",
    "remote-base",
    "template",
    "encrypted",
    "missing-file",
    "missing-program",
    "failed-build",
    "unreadable",
    "not-evaluated",
    "unknown-value",
]


@record
class Gap:
    """`reason` is a phrase. `remedy` is a sentence: the command to run, or the config to paste."""

    kind: GapKind
    path: str | None
    line: int | None
    reason: str
    remedy: str
    hides: frozenset[str] = field(default=frozenset(), compare=False)
    """Other files in which it may hide findings, such as those of a build that failed."""
    cause: str = field(default="", compare=False)
    """The file that could not be read, where `path` only refers to it."""

    @property
    def files(self) -> tuple[str, ...]:
        return (self.path or ".", *self.hides)

    @property
    def as_skipped(self) -> "Skipped":
        return Skipped(self.path or ".", self.reason)


class Skipped(NamedTuple):
    """A file, or a part of one, that was not checked. It is a gap only if it can matter."""

    path: str
    reason: str


@record
class Coverage:
    """How far a run's verdict reaches."""

    workloads: int = 0
    with_nodes: int = 0
    """The workloads that were judged against at least one pool."""
    gaps: tuple[Gap, ...] = ()
    accepted: tuple[Gap, ...] = ()
    """Those of `gaps` that the config's `accept-gaps` names."""
    failing: tuple[Gap, ...] = ()
    """Those of `gaps` that fail the run, under `--fail-on-gaps`."""


def in_order(gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    """Each gap once, by path and line."""
    return tuple(sorted(set(gaps), key=lambda g: (g.path or "", g.line or 0, g.reason, g.remedy)))
