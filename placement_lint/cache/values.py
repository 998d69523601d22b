"""The model's values as JSON and back. What is read is only ever data of the type asked for."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints


def as_data(value: Any) -> object:
    """For the `default` of `json.dumps`."""
    if is_dataclass(value):
        return [getattr(value, one.name) for one in fields(value)]
    return dict(value) if isinstance(value, Mapping) else sorted(value)


@cache
def reader(kind: Any) -> Callable[[Any], Any]:
    """What makes a value of a type from its data. The readers of its parts are made when needed."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        (present,) = (choice for choice in inner if choice is not NoneType)
        return lambda data: None if data is None else reader(present)(data)
    if origin is Mapping:
        return lambda data: {key: reader(inner[1])(item) for key, item in data.items()}
    if origin in (tuple, frozenset):
        return lambda data: origin(map(reader(inner[0]), data) if data else ())
    if origin is Literal:
        return str
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        parts = list(get_type_hints(kind).values())
        make: Callable[..., Any] = kind
        return lambda data: make(*(reader(p)(item) for p, item in zip(parts, data, strict=True)))
    made: Callable[[Any], Any] = kind
    return made
