"""All that a rule may import. `docs/writing-a-rule.md` has a worked example.

The names here will stay: what a rule is given, and what it yields. The modules `values`,
`names`, `questions` and `advice` are provisional.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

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


@dataclass(frozen=True)
class Rule(Generic[Subject]):
    id: str
    subject: type[Subject]
    check: Callable[[Subject], Iterable[Problem]]
    supersedes: tuple[str, ...] = ()
    notes_only: bool = False


def rule(
    id: str, on: type[Subject], *, supersedes: tuple[str, ...] = (), notes_only: bool = False
) -> Callable[[Callable[[Subject], Iterable[Problem]]], Rule[Subject]]:
    """Make a rule of a function that is called with each subject of the type `on`.

    The subjects are `Placement`, `Survey`, `Block`, `Document`, `Unreadable`, `UnreadValue` and
    `Suppression`. Where a rule that this one `supersedes` reports the same cause, only this one is
    heard. A severity in the config raises the notes of a rule that is `notes_only`.
    """
    if on not in (Placement, Survey, Block, Document, Unreadable, UnreadValue, Suppression):
        raise TypeError(f"the rule {id} is on {on!r}, which is no subject")
    return lambda check: Rule(id, on, check, supersedes, notes_only)
