"""The located YAML tree: every key and value keeps its line and column."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

Plain: TypeAlias = "str | int | float | bool | list[Plain] | dict[str, Plain] | None"
Value: TypeAlias = str | int | float | bool | None
Entries: TypeAlias = "dict[str, tuple[Span, Node]]"

_BREAK = re.compile(r"[\s={\[]")


class Span(NamedTuple):
    """A stretch of a file. Lines and columns start at 1; `end_column` is one past the end."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def covers(self, other: Span) -> bool:
        return self.path == other.path and self[1:3] <= other[1:3] and other[3:5] <= self[3:5]


# Nodes are not frozen, since that would double the cost of parsing. Only their maker alters them.
# `shared` marks an anchored node that an alias uses: editing it would change other places too.
# `was_read` tells the cache what a result depends on. Of a node that was not read, it may depend
# on the type, and on whether it `is_null` or `is_word`.


@dataclass(slots=True, eq=False)
class Scalar:
    """`style` is empty for a plain scalar, else one of `'"|>`.

    `indent` is the number of columns that were stripped from each line of a `|` block.
    """

    span: Span
    _value: Value
    _text: str
    style: str = ""
    indent: int = 0
    shared: bool = False
    was_read: bool = False

    @property
    def value(self) -> Value:
        """What kubectl reads."""
        self.was_read = True
        return self._value

    @property
    def text(self) -> str:
        """The characters before any resolving."""
        self.was_read = True
        return self._text

    @property
    def is_null(self) -> bool:
        return self._value is None

    @property
    def is_word(self) -> bool:
        """Whether it is like a name or an image, in which no YAML and no setting can hide."""
        return not _BREAK.search(self._text)

    def with_value(self, value: Value, text: str, style: str | None = None) -> Scalar:
        style = self.style if style is None else style
        return Scalar(self.span, value, text, style, self.indent, self.shared)


@dataclass(slots=True, eq=False)
class Sequence:
    span: Span
    _items: list[Node]
    flow: bool = False
    shared: bool = False
    was_read: bool = False

    @property
    def items(self) -> list[Node]:
        self.was_read = True
        return self._items

    def with_items(self, items: list[Node]) -> Sequence:
        return Sequence(self.span, items, self.flow, self.shared)


@dataclass(slots=True, eq=False)
class Mapping:
    """Where a template may add further keys, `rest` is the value of each key that it lacks."""

    span: Span
    _entries: Entries
    flow: bool = False
    shared: bool = False
    rest: Opaque | None = None
    was_read: bool = False

    @property
    def entries(self) -> Entries:
        """Each key with its span and value, after merges and duplicates are resolved."""
        self.was_read = True
        return self._entries

    def with_entries(self, entries: Entries) -> Mapping:
        return Mapping(self.span, entries, self.flow, self.shared, self.rest)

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
