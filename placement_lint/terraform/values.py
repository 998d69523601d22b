"""Terraform's values, each with the place where it was written.

Terraform knows a collection whole or not at all. Here one may be known in part, so that a taint
survives being merged with the output of a data source.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from placement_lint.model.record import entity
from placement_lint.model.tree import Span
from placement_lint.terraform import limits


class InvalidError(Exception):
    """Terraform would surely refuse the expression. `try` and `can` go by this."""


class UndecidedError(Exception):
    """The result cannot be known here. The cause is an unknown operand, or a phrase."""

    def __init__(self, cause: Unknown | str) -> None:
        self.cause = cause


@entity
class Unknown:
    """`reason` is a phrase, such as `var.zones has no value`."""

    span: Span
    reason: str
    sketch: Text | None = None
    """For a string, its text with a placeholder for each unknown part."""
    source: object = None
    """The resource or module call whose attribute this is, or was made from."""
    attribute: Callable[[str, Span], Value] | None = None
    """For an object whose attributes are evaluated one by one, such as `var` or a resource."""
    encodes: Value | None = None
    """The string of which it is the Base64."""
    variable: str = ""
    """The root module's variable that lacks a value, if that is the cause."""
    unlike: frozenset[str] = frozenset()
    """The strings that it surely is not."""


@entity
class Null:
    span: Span
    is_string: bool = False


@entity
class Bool:
    span: Span
    value: bool
    loose: bool = False
    """An unknown value beside it, as in the other branch of a conditional, may make it a string."""


@entity
class Number:
    span: Span
    value: Fraction
    loose: bool = False


class Piece(NamedTuple):
    """The text from `offset` on came from `span`; if `verbatim`, character for character."""

    offset: int
    span: Span
    verbatim: bool = False


@entity
class Text:
    span: Span
    value: str
    pieces: tuple[Piece, ...] = ()
    encodes: Value | None = None


@entity
class Items:
    """With `rest` there may be more items, anywhere among these."""

    span: Span
    items: tuple[Value, ...]
    kind: Literal["tuple", "list", "set"]
    rest: Unknown | None
    size: int


class Entry(NamedTuple):
    key: Span
    value: Value


@entity
class Entries:
    """In the order written. With `rest` there may be more entries."""

    span: Span
    entries: Mapping[str, Entry]
    kind: Literal["object", "map"]
    rest: Unknown | None
    size: int


Value: TypeAlias = Unknown | Null | Bool | Number | Text | Items | Entries
LOOSE = "its type depends on a value that is not known"
TOO_DEEP = "it is nested too deeply"
TOO_LARGE = "the value is too large"


def size_of(value: Value) -> int:
    if isinstance(value, Items | Entries):
        return value.size
    text = value.sketch if isinstance(value, Unknown) else value
    return 1 + len(text.value) // 16 + len(text.pieces) if isinstance(text, Text) else 1


def _total(values: Iterable[Value]) -> int:
    size = 1 + sum(map(size_of, values))
    if size > limits.SIZE:
        raise UndecidedError(TOO_LARGE)
    return size


def items(
    span: Span,
    values: Iterable[Value],
    kind: Literal["tuple", "list", "set"] = "tuple",
    rest: Unknown | None = None,
) -> Items:
    held = tuple(values)
    return Items(span, held, kind, rest, _total(held))


def entries(
    span: Span,
    held: Mapping[str, Entry],
    kind: Literal["object", "map"] = "object",
    rest: Unknown | None = None,
) -> Entries:
    return Entries(span, held, kind, rest, _total(entry.value for entry in held.values()))


def number(span: Span, value: Fraction | int) -> Number:
    exact = Fraction(value)
    if max(exact.numerator.bit_length(), exact.denominator.bit_length()) > limits.NUMBER_BITS:
        raise UndecidedError("the number is too large")
    return Number(span, exact)


def because(unknown: Unknown) -> Unknown:
    """Another value that is unknown for the same reason."""
    if not (unknown.sketch or unknown.attribute or unknown.encodes or unknown.unlike):
        return unknown
    return Unknown(unknown.span, unknown.reason, source=unknown.source, variable=unknown.variable)


def members(value: Value) -> tuple[Value, ...]:
    if isinstance(value, Entries):
        return tuple(entry.value for entry in value.entries.values())
    return value.items if isinstance(value, Items) else ()


def first_unknown(*values: Value) -> Unknown | None:
    """What keeps the values from being known whole, if anything does."""
    for value in values:
        if isinstance(value, Unknown):
            return value
        if isinstance(value, Items | Entries) and (
            found := first_unknown(*members(value)) or value.rest
        ):
            return found
    return None


def pairs(value: Value) -> list[tuple[Value, Value]]:
    """Each key or index with its value, in the order of a `for`."""
    if isinstance(value, Entries):
        return [(Text(at, key), held) for key, (at, held) in sorted(value.entries.items())]
    if isinstance(value, Unknown):
        raise UndecidedError(value)
    if not isinstance(value, Items):
        raise InvalidError("a collection is needed")
    if value.kind == "set":
        return [(item, item) for item in value.items]
    return [(value.rest or number(item.span, i), item) for i, item in enumerate(value.items)]


def is_loose(value: Value) -> bool:
    return isinstance(value, Bool | Number) and value.loose


def rest_of(value: Value) -> Unknown | None:
    return value.rest if isinstance(value, Items | Entries) else None


def plain(value: Value) -> object:
    """A hashable form, equal for values that hold the same. Raises `UndecidedError`."""
    if unknown := value if isinstance(value, Unknown) else rest_of(value):
        raise UndecidedError(unknown)
    if isinstance(value, Items):
        return tuple(map(plain, value.items))
    if isinstance(value, Entries):
        return frozenset((key, plain(held)) for key, (_, held) in value.entries.items())
    if is_loose(value):
        raise UndecidedError(LOOSE)
    return (type(value), value.value) if isinstance(value, Bool | Number | Text) else None
