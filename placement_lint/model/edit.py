"""Fixes, as changes to fields. `edits/` turns them into small edits of the text."""

from placement_lint.model.document import Field
from placement_lint.model.record import record
from placement_lint.model.tree import Plain


@record
class Put:
    """Replace a scalar, or create an absent or blank field along with any missing parents."""

    at: Field
    value: Plain


@record
class Append:
    """Add an item to a list, which is created if it is absent or blank."""

    at: Field
    value: Plain


@record
class Rename:
    at: Field
    key: str


@record
class Remove:
    at: Field


@record
class Move:
    """Take an entry, with its comments, to another mapping of the same document."""

    at: Field
    into: Field


Edit = Put | Append | Rename | Remove | Move


@record
class Fix:
    """Edits that are made together or not at all.

    A fix is `safe` when the API server refuses the text and it has only one reading.
    """

    edits: tuple[Edit, ...]
    safe: bool = False
