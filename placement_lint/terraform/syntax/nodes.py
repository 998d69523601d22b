"""The syntax tree. An attribute's expression is made only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from placement_lint.model.record import entity
from placement_lint.model.tree import Span
from placement_lint.terraform.values import Value


@entity
class Constant:
    span: Span
    value: Value


@entity
class Name:
    span: Span
    name: str


@entity
class Index:
    """`a[b]`, and `a.b`, which differs only in what it refuses."""

    span: Span
    of: Expression
    key: Expression
    dotted: bool = False


@entity
class Splat:
    """`each` is evaluated with `SPLAT_ITEM` bound to each item."""

    span: Span
    of: Expression
    each: Expression


SPLAT_ITEM = "*"


@entity
class Call:
    span: Span
    name: str
    arguments: tuple[Expression, ...]
    spreads_last: bool = False


@entity
class Operation:
    span: Span
    operator: str
    operands: tuple[Expression, ...]


@entity
class Conditional:
    span: Span
    condition: Expression
    then: Expression
    otherwise: Expression


@entity
class Tuple:
    span: Span
    items: tuple[Expression, ...]


@entity
class Object:
    span: Span
    entries: tuple[tuple[Expression, Expression], ...]


@entity
class For:
    """With a `key` it makes an object, whose values are lists if it is `grouped`."""

    span: Span
    names: tuple[str, ...]
    collection: Expression
    value: Expression
    key: Expression | None = None
    condition: Expression | None = None
    grouped: bool = False


@entity
class Template:
    span: Span
    parts: tuple[Expression, ...]


@entity
class Directive:
    """A template's `if` or `for`. `stand_in` is the text for when its outcome is unknown."""

    span: Span
    inner: Conditional | For
    stand_in: str


Expression: TypeAlias = (
    Constant
    | Name
    | Index
    | Splat
    | Call
    | Operation
    | Conditional
    | Tuple
    | Object
    | For
    | Template
    | Directive
)


class Attribute(NamedTuple):
    key: Span
    expression: Callable[[], Expression]


@entity
class Body:
    attributes: Mapping[str, Attribute]
    blocks: tuple[Block, ...] = ()

    def blocks_of(self, kind: str) -> list[Block]:
        return [block for block in self.blocks if block.kind == kind]


@entity
class Block:
    """`span` is its header."""

    span: Span
    kind: str
    labels: tuple[str, ...]
    body: Callable[[], Body]


class Break(NamedTuple):
    """A part of a file that could not be parsed, with the text that was lost to it."""

    span: Span
    text: str


class File(NamedTuple):
    body: Body
    breaks: tuple[Break, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.body.attributes or self.body.blocks or self.breaks)
