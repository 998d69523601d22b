"""Fixes, as changes to fields. `sources.edits` turns them into small edits of the text."""

from dataclasses import dataclass

from placement_lint.model.document import Field
from placement_lint.model.tree import Plain


@dataclass(frozen=True, slots=True)
class Put:
    """Replace a scalar, or create an absent or blank field along with any missing parents."""

    at: Field
    value: Plain


@dataclass(frozen=True, slots=True)
class Append:
    """Add an item to a list, which is created if it is absent or blank."""

    at: Field
    value: Plain


@dataclass(frozen=True, slots=True)
class Rename:
    at: Field
    key: str


@dataclass(frozen=True, slots=True)
class Remove:
    at: Field


@dataclass(frozen=True, slots=True)
class Move:
    """Take an entry, with its comments, to another mapping of the same document."""

    at: Field
    into: Field


Edit = Put | Append | Rename | Remove | Move


@dataclass(frozen=True, slots=True)
class Fix:
    """Edits that are made together or not at all.

    A fix is `safe` when the API server refuses the text and it has only one reading.
    """

    edits: tuple[Edit, ...]
    safe: bool = False
