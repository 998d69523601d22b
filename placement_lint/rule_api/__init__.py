"""All that a rule may import. `docs/writing-a-rule.md` has a worked example.

The names here will stay: what a rule is given, and what it yields. The modules `values`,
`names`, `questions` and `advice` are provisional.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from placement_lint.model.document import Document, Field
from placement_lint.model.edit import Append, Fix, Move, Put, Remove, Rename
from placement_lint.model.finding import Problem, Related, Severity
from placement_lint.model.inputs import Block, Suppression, Unreadable, UnreadValue
from placement_lint.scheduling.placement import Placement, Survey

__all__ = [
    "Append",
    "Block",
    "Document",
    "Field",
    "Fix",
    "Move",
    "Placement",
    "Problem",
    "Put",
    "Related",
    "Remove",
    "Rename",
    "Rule",
    "Severity",
    "Suppression",
    "Survey",
    "UnreadValue",
    "Unreadable",
    "rule",
]

Subject = TypeVar("Subject")
Other = TypeVar("Other")
Check = Callable[[Subject], Iterable[Problem]]


@dataclass(frozen=True)
class Rule(Generic[Subject]):
    id: str
    subject: type[Subject]
    check: Check[Subject]
    supersedes: tuple[str, ...] = ()
    notes_only: bool = False
    needs_nodes: bool = False
    further: dict[type, Check[Any]] = field(default_factory=dict, compare=False)

    def also(self, on: type[Other]) -> Callable[[Check[Other]], Check[Other]]:
        """Add a function that judges another type of subject under the same id."""
        _require_subject(self.id, on)
        return lambda check: self.further.setdefault(on, check)


def rule(
    id: str,
    on: type[Subject],
    *,
    supersedes: tuple[str, ...] = (),
    notes_only: bool = False,
    needs_nodes: bool = False,
) -> Callable[[Check[Subject]], Rule[Subject]]:
    """Make a rule of a function that is called with each subject of the type `on`.

    The subjects are `Placement`, `Survey`, `Block`, `Document`, `Unreadable`, `UnreadValue` and
    `Suppression`. Where a rule that this one `supersedes` reports the same cause, only this one is
    heard. A severity in the config raises the notes of a rule that is `notes_only`. Where no nodes
    are known, an ignore comment for a rule that `needs_nodes` is not called unused.
    """
    _require_subject(id, on)
    return lambda check: Rule(id, on, check, supersedes, notes_only, needs_nodes)


def _require_subject(id: str, on: type) -> None:
    if on not in (Placement, Survey, Block, Document, Unreadable, UnreadValue, Suppression):
        raise TypeError(f"the rule {id} is on {on!r}, which is no subject")
