"""A module's input variables: their types, their defaults, and the values that they are given."""

from collections.abc import Callable
from dataclasses import replace

from placement_lint.terraform.conversion import ANY, Type, convert
from placement_lint.terraform.syntax import nodes as ast
from placement_lint.terraform.values import (
    Bool,
    InvalidError,
    Null,
    Text,
    UndecidedError,
    Unknown,
    Value,
)

_Evaluate = Callable[[ast.Expression], Value]
_COLLECTIONS = ("list", "set", "map")


def variable(block: ast.Block, given: Value | None, evaluate: _Evaluate) -> Value | None:
    """The value that a module sees; None if it has none."""
    settings = block.body().attributes

    def is_set(name: str, to: bool) -> bool:
        value = evaluate(settings[name].expression()) if name in settings else None
        return isinstance(value, Bool) and value.value is to

    if is_set("sensitive", True):
        return Unknown(block.span, f"var.{block.labels[0]} is sensitive")
    if given is None or (isinstance(given, Null) and is_set("nullable", False)):
        given = evaluate(settings["default"].expression()) if "default" in settings else None
    if given is None or "type" not in settings:
        return given
    try:
        return convert(given, type_of(settings["type"].expression(), evaluate))
    except (InvalidError, UndecidedError, RecursionError):
        return Unknown(given.span, f"the value does not fit the type of var.{block.labels[0]}")


def type_of(node: ast.Expression, evaluate: _Evaluate) -> Type:
    """Raises `InvalidError`."""
    match node:
        case ast.Name(name=name) | ast.Constant(value=Text(value=name)):
            return Type(name, (ANY,) if name in _COLLECTIONS else ())
        case ast.Call(name="list" | "set" | "map", arguments=(element,)):
            return Type(node.name, (type_of(element, evaluate),))
        case ast.Call(name="tuple", arguments=(ast.Tuple(items=parts),)):
            return Type("tuple", tuple(type_of(part, evaluate) for part in parts))
        case ast.Call(name="object", arguments=(ast.Object(entries=entries),)):
            attributes = {
                key.value.value: type_of(value, evaluate)
                for key, value in entries
                if isinstance(key, ast.Constant) and isinstance(key.value, Text)
            }
            return Type("object", attributes=attributes)
        case ast.Call(name="optional", arguments=(inner, *defaults)):
            default = evaluate(defaults[0]) if defaults else None
            return replace(type_of(inner, evaluate), optional=True, default=default)
    raise InvalidError("a type is needed")
