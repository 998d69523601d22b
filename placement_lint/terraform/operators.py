"""Operators and indexing. Each raises `InvalidError` or `UndecidedError`."""

import operator
from collections.abc import Callable
from fractions import Fraction

from placement_lint.model.tree import Span
from placement_lint.terraform.conversion import to_bool, to_integer, to_number, to_text
from placement_lint.terraform.values import (
    Bool,
    Entries,
    Entry,
    InvalidError,
    Items,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    first_unknown,
    members,
    number,
    plain,
)

_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: a - b * int(a / b),
}


def unary(span: Span, sign: str, operand: Value) -> Value:
    if sign == "!":
        return Bool(span, not to_bool(operand).value)
    if (value := to_number(operand).value) == 0:
        raise UndecidedError("it is a negative zero")
    return number(span, -value)


def binary(span: Span, sign: str, left: Value, right: Value) -> Value:
    if sign in ("==", "!="):
        return Bool(span, equal(left, right) == (sign == "=="))
    a, b = to_number(left).value, to_number(right).value
    if sign in _COMPARISONS:
        return Bool(span, _COMPARISONS[sign](a, b))
    if sign in "/%" and b == 0:
        raise UndecidedError("it divides by zero")
    result = _ARITHMETIC[sign](a, b)
    # Terraform counts in binary, where thirty times a tenth need not be three.
    if not (_is_binary(a) and _is_binary(b)) and 10**80 % result.denominator == 0:
        raise UndecidedError("it depends on how a fraction is rounded")
    if result == 0 and sign in "*/%" and min(a, b) < 0:
        raise UndecidedError("it is a negative zero")
    return number(span, result)


def _is_binary(value: Fraction) -> bool:
    return value.denominator.bit_count() == 1


def equal(left: Value, right: Value) -> bool:
    """Values of different types differ, even a list and a tuple with the same items."""
    for one, other in ((left, right), (right, left)):
        if isinstance(one, Unknown) and isinstance(other, Text) and other.value in one.unlike:
            return False
        if isinstance(one, Unknown) and not (one.sketch and isinstance(other, Null)):
            raise UndecidedError(one)
    if isinstance(left, Null) or isinstance(right, Null):
        return type(left) is type(right)
    if plain(left) != plain(right):
        return False
    if not (_shows_its_type(left) and _shows_its_type(right)):
        raise UndecidedError("it compares collections whose types may differ")
    return True


def _shows_its_type(value: Value) -> bool:
    is_typed = isinstance(value, Items | Entries) and value.kind not in ("tuple", "object")
    return not (is_typed or isinstance(value, Null)) and all(map(_shows_its_type, members(value)))


def index(span: Span, of: Value, key: Value, dotted: bool = False) -> Value:
    match of:
        case Unknown(attribute=None):
            raise UndecidedError(of)
        case Unknown(attribute=attribute) if attribute:
            return attribute(to_text(key).value, span)
        case Entries():
            name = to_text(key).value
            if name in of.entries:
                return of.entries[name].value
            if of.rest:
                raise UndecidedError(of.rest)
            raise InvalidError("it asks for a key that is not there")
        case Items(kind="tuple" | "list") if not dotted:
            position = to_integer(key)
            if of.rest:
                raise UndecidedError(of.rest)
            if 0 <= position < len(of.items):
                return of.items[position]
            raise InvalidError("it asks for an item that is not there")
    raise InvalidError("it looks inside a value that holds nothing")


def either(one: Value, other: Value, cause: Unknown) -> Value:
    """What two values have in common, when it is not known which of them is meant."""
    if not first_unknown(one, other) and plain(one) == plain(other):
        return one
    if not (isinstance(one, Entries) and isinstance(other, Entries)):
        return because(cause)
    shared = {
        name: Entry(key, either(value, other.entries[name].value, cause))
        for name, (key, value) in one.entries.items()
        if name in other.entries
    }
    is_closed = one.entries.keys() == other.entries.keys()
    rest = (one.rest or other.rest) if is_closed else because(cause)
    return entries(one.span, shared, one.kind, rest)
