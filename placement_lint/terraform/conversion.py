"""Type constraints, and the conversions of go-cty's `convert` package."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from decimal import Context
from fractions import Fraction
from typing import Any

from placement_lint.model.record import record
from placement_lint.model.tree import Span
from placement_lint.terraform.values import (
    LOOSE,
    Bool,
    Entries,
    Entry,
    InvalidError,
    Items,
    Null,
    Number,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    first_unknown,
    is_loose,
    items,
    members,
    number,
    plain,
)

_NUMERAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_DIGITS = Context(prec=80)


@record
class Type:
    """`parts` are a collection's element, or a tuple's. `default` is that of an `optional`."""

    name: str
    parts: tuple[Type, ...] = ()
    attributes: Mapping[str, Type] = field(default_factory=dict)
    optional: bool = False
    default: Value | None = None


ANY = Type("any")


def parse_number(span: Span, text: str) -> Number:
    match = _NUMERAL.fullmatch(text)
    if match is None and not re.search("(?i)inf|[0-9]p", text):
        raise InvalidError("a number is needed")
    if match is None or len(text) > 80 or len(match[2] or "") > 4:
        raise UndecidedError("the number is too large")
    return number(span, Fraction(text))


def to_text(value: Value) -> Text:
    match value:
        case Text():
            return value
        case Bool():
            return Text(value.span, "true" if value.value else "false")
        case Number():
            decimal = _DIGITS.divide(value.value.numerator, value.value.denominator)
            if Fraction(decimal) != value.value:
                raise UndecidedError("the number has no end to its digits")
            return Text(value.span, f"{decimal:f}")
        case Unknown():
            raise UndecidedError(value)
    raise InvalidError("a string is needed")


def to_number(value: Value) -> Number:
    match value:
        case Number():
            return Number(value.span, value.value)
        case Text():
            return parse_number(value.span, value.value)
        case Unknown():
            raise UndecidedError(value)
    raise InvalidError("a number is needed")


def to_integer(value: Value) -> int:
    exact = to_number(value).value
    if exact.denominator != 1:
        raise InvalidError("a whole number is needed")
    return int(exact)


def to_bool(value: Value) -> Bool:
    match value:
        case Bool():
            return Bool(value.span, value.value)
        case Text(value="true" | "false" | "1" | "0"):
            return Bool(value.span, value.value in ("true", "1"))
        case Unknown():
            raise UndecidedError(value)
    raise InvalidError("true or false is needed")


def convert(value: Value, to: Type) -> Value:
    """Raises `InvalidError` if the value is not of the type and cannot be made so."""
    if to.name == "string" and isinstance(value, Null):
        return replace(value, is_string=True)
    if to.name == "any" or isinstance(value, Null | Unknown):
        return value
    match to.name, value:
        case "string", _:
            return to_text(value)
        case "number", _:
            return to_number(value)
        case "bool", _:
            return to_bool(value)
        case "list" | "set", Items():
            held = _elements(value, to.parts[0])
            if to.name == "set":
                return as_set(value.span, held, value.rest)
            rest = value.rest or (first_unknown(*held) if value.kind == "set" else None)
            return items(value.span, held, "list", rest)
        case "map", Entries():
            return refilled(replace(value, kind="map"), _elements(value, to.parts[0]))
        case "tuple", Items(rest=None) if len(value.items) == len(to.parts):
            return items(value.span, map(convert, value.items, to.parts))
        case "tuple", Items(rest=Unknown() as rest):
            return because(rest)
        case "object", Entries():
            held_by = {name: _attribute(value, name, of) for name, of in to.attributes.items()}
            return entries(value.span, held_by)
    raise InvalidError(f"a value of type {to.name} is needed")


def _elements(of: Items | Entries, to: Type) -> list[Value]:
    converted = [convert(value, to) for value in members(of)]
    return unify(converted, of.rest) if _has_any(to) else converted


def _has_any(of: Type) -> bool:
    return of.name == "any" or any(map(_has_any, (*of.parts, *of.attributes.values())))


def _attribute(holder: Entries, name: str, of: Type) -> Entry:
    """A default also replaces a null, and has the defaults inside it filled in."""
    entry = holder.entries.get(name)
    if entry is None and holder.rest:
        return Entry(holder.span, because(holder.rest))
    if entry is None and not of.optional:
        raise InvalidError(f"the attribute {name} is needed")
    key, value = entry or Entry(holder.span, Null(holder.span))
    if isinstance(value, Null) and of.default is not None:
        value = of.default
    return Entry(key, convert(value, of))


def refilled(collection: Items | Entries, values: Iterable[Value]) -> Value:
    """The collection with other members."""
    if isinstance(collection, Entries):
        old = zip(collection.entries.items(), values, strict=True)
        held = {name: Entry(key, value) for (name, (key, _)), value in old}
        return entries(collection.span, held, collection.kind, collection.rest)
    if collection.kind == "set":
        return as_set(collection.span, values, collection.rest)
    return items(collection.span, values, collection.kind, collection.rest)


def as_set(span: Span, values: Iterable[Value], rest: Unknown | None = None) -> Items:
    """An unknown member may equal another, so it leaves the length and the order open."""
    known: dict[object, Value] = {}
    doubtful = []
    for value in values:
        if unknown := first_unknown(value):
            rest = rest or because(unknown)
            doubtful.append(value)
        else:
            known.setdefault(plain(value), value)
    return items(span, (*sorted(known.values(), key=_set_order), *doubtful), "set", rest)


def _set_order(value: Value) -> tuple[bool, Any]:
    """Mirrors `setRules.Less`."""
    is_primitive = isinstance(value, Bool | Number | Text)
    return isinstance(value, Null), getattr(value, "value") if is_primitive else _hashed(value)  # noqa: B009


def _hashed(value: Value) -> str:
    """Mirrors `appendSetHashBytes`."""
    match value:
        case Text():
            return json.dumps(value.value, ensure_ascii=False)
        case Bool():
            return "T" if value.value else "F"
        case Number():
            return to_text(value).value
        case Items():
            inner = "".join(f"{_hashed(item)};" for item in value.items)
            return f"<{inner}>" if value.kind == "tuple" else f"[{inner}]"
        case Entries():
            held = [(json.dumps(k), _hashed(v)) for k, (_, v) in sorted(value.entries.items())]
            if value.kind == "object":
                return "<" + "".join(f"{inner};" for _, inner in held) + ">"
            return "{" + "".join(f"{key}:{inner};" for key, inner in held) + "}"
    return "~"


def unify(values: Sequence[Value], rest: Unknown | None = None) -> list[Value]:
    """The values, converted to the one type that suits them all. Mirrors `convert.Unify`."""
    typed: list[Value] = [value for value in values if not isinstance(value, Null | Unknown)]
    kinds = set(map(type, typed))
    collections = [value for value in typed if isinstance(value, Items | Entries)]
    is_open = rest is not None or any(isinstance(value, Unknown) for value in values)
    is_open |= len(typed) > 1 and any(map(is_typed_and_empty, typed))
    has_text = Text in kinds or any(isinstance(v, Null) and v.is_string for v in values)
    if len(kinds) > 1 and (collections or not has_text):
        if not collections and (is_open or any(map(is_loose, values))):
            raise UndecidedError(LOOSE)
        raise InvalidError("the values have no type in common")
    if collections:
        typed = _unify_collections(collections) if len(typed) > 1 else typed
    elif has_text:
        typed = list(map(to_text, typed))
    made = map(loosened, typed) if is_open or any(map(is_loose, typed)) else iter(typed)
    return [value if isinstance(value, Null | Unknown) else next(made) for value in values]


def is_typed_and_empty(value: Value) -> bool:
    """An empty list, set or map has a type of element, which is not kept here."""
    is_typed = isinstance(value, Items | Entries) and value.kind not in ("tuple", "object")
    return is_typed and not members(value)


def loosened(value: Value) -> Value:
    """The value, once it has been unified with one of an unknown type."""
    if isinstance(value, Bool | Number):
        return replace(value, loose=True)
    if isinstance(value, Entries):
        return refilled(value, map(loosened, members(value)))
    if isinstance(value, Items):
        kind = "list" if value.kind == "tuple" else value.kind
        return replace(value, items=tuple(map(loosened, value.items)), kind=kind)
    return value


def _unify_collections(values: list[Items | Entries]) -> list[Value]:
    """Tuples of one length and objects with the same keys stay so; the rest hold one type."""
    kinds = {value.kind for value in values}
    rows = [
        dict(zip(v.entries if isinstance(v, Entries) else range(len(v.items)), members(v)))  # noqa: B905
        for v in values
    ]
    if kinds <= {"tuple", "object"} and all(row.keys() == rows[0].keys() for row in rows):
        columns = {key: iter(unify([row[key] for row in rows])) for key in rows[0]}
        filled = ([next(columns[key]) for key in row] for row in rows)
        return list(map(refilled, values, filled))
    pooled = iter(unify([member for value in values for member in members(value)]))
    kind: Any = "set" if "set" in kinds and "list" not in kinds else "list"
    return [
        refilled(
            replace(v, kind="map") if isinstance(v, Entries) else replace(v, kind=kind),
            [next(pooled) for _ in members(v)],
        )
        for v in values
    ]
