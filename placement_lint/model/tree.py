"""The located YAML tree: every key and value keeps its line and column."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Plain: TypeAlias = "str | int | float | bool | list[Plain] | dict[str, Plain] | None"


class Span(NamedTuple):
    """A stretch of a file. Lines and columns start at 1; `end_column` is one past the end."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def covers(self, other: Span) -> bool:
        return self.path == other.path and self[1:3] <= other[1:3] and other[3:5] <= self[3:5]


# Nodes are not frozen, since that would double the cost of parsing. Only the parser writes to them.
# `shared` marks an anchored node that an alias uses: editing it would change other places too.


@dataclass(slots=True, eq=False)
class Scalar:
    """`value` is what kubectl reads, and `text` the characters before any resolving.

    `style` is empty for a plain scalar, else one of `'"|>`. `indent` is the number of columns that
    were stripped from each line of a `|` block.
    """

    span: Span
    value: str | int | float | bool | None
    text: str
    style: str = ""
    indent: int = 0
    shared: bool = False


@dataclass(slots=True, eq=False)
class Sequence:
    span: Span
    items: list[Node]
    flow: bool = False
    shared: bool = False


@dataclass(slots=True, eq=False)
class Mapping:
    """Each key with its span and value, after merges and duplicates are resolved.

    Where a template may add further keys, `rest` is the value of each key that it lacks.
    """

    span: Span
    entries: dict[str, tuple[Span, Node]]
    flow: bool = False
    shared: bool = False
    rest: Opaque | None = None

    def open(self, at: Span) -> None:
        """Let it have unknown keys, for those who ask for one and for those who list them."""
        self.rest = Opaque(at)
        self.entries["{{…}}"] = (at, self.rest)


@dataclass(slots=True, eq=False)
class Opaque:
    """What only another tool can read: an unquoted template expression or a custom tag."""

    span: Span
    shared: bool = False
    has_gap: bool = False
    """Whether the step that hid the value has said so."""


Node: TypeAlias = Scalar | Sequence | Mapping | Opaque


def plain(node: Node | None) -> Plain:
    """The node as JSON-like data. What is opaque becomes None."""
    if isinstance(node, Scalar):
        return node.value
    if isinstance(node, Sequence):
        return [plain(item) for item in node.items]
    if isinstance(node, Mapping):
        return {key: plain(value) for key, (_, value) in node.entries.items()}
    return None
