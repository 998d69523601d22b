"""The table of functions, and what they all need to check their arguments."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from placement_lint.model.tree import Span
from placement_lint.terraform.scope import Scope
from placement_lint.terraform.values import (
    Entries,
    InvalidError,
    Items,
    Null,
    UndecidedError,
    Unknown,
    Value,
    members,
)


class Site(NamedTuple):
    """Where a function is called. Each takes this first, and then its arguments."""

    span: Span
    scope: Scope


_Function = TypeVar("_Function", bound=Callable[..., Value])
_FUNCTIONS: dict[str, Callable[..., Value]] = {}
_HAS_STAR_ARGUMENTS = 0x04


def function(name: str) -> Callable[[_Function], _Function]:
    def register(implementation: _Function) -> _Function:
        _FUNCTIONS[name] = implementation
        return implementation

    return register


def call(name: str, span: Span, arguments: list[Value], scope: Scope) -> Value:
    """Raises `InvalidError` or `UndecidedError`."""
    if own := scope.call(name, span, arguments):
        return own
    if name not in _FUNCTIONS:
        raise UndecidedError(f"the function {name}() is not evaluated")
    implementation = _FUNCTIONS[name]
    code = implementation.__code__
    most = code.co_argcount - 1
    least = most - len(implementation.__defaults__ or ())
    if len(arguments) < least or (
        len(arguments) > most and not code.co_flags & _HAS_STAR_ARGUMENTS
    ):
        raise InvalidError(f"{name}() takes another number of arguments")
    return implementation(Site(span, scope), *arguments)


def may_be_mistyped(name: str, arguments: list[Value], result: Value) -> bool:
    """Whether Terraform may refuse a call, or a use of its result, for a type that is not kept."""
    if name in ("chunklist", "regexall"):
        return not members(result)
    if name in ("tolist", "tomap", "toset"):
        return any(map(_holds_null, members(result)))
    return name.startswith("set") and not all(map(members, arguments))


def _holds_null(value: Value) -> bool:
    return any(isinstance(one, Null) or _holds_null(one) for one in members(value))


def some_items(value: Value) -> Items:
    """A list, tuple or set, which may be known only in part."""
    if isinstance(value, Unknown):
        raise UndecidedError(value)
    if not isinstance(value, Items):
        raise InvalidError("a list is needed")
    return value


def all_items(value: Value) -> tuple[Value, ...]:
    known = some_items(value)
    if known.rest:
        raise UndecidedError(known.rest)
    return known.items


def some_entries(value: Value) -> Entries:
    if isinstance(value, Unknown):
        raise UndecidedError(value)
    if not isinstance(value, Entries):
        raise InvalidError("a map is needed")
    return value
