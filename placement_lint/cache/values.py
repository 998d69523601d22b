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
    is_record = origin is None and (is_dataclass(kind) or hasattr(kind, "_fields"))
    kinds = get_type_hints(kind).values() if is_record else inner
    parts = cache(lambda: [reader(one) for one in kinds if one not in (NoneType, ...)])
    if origin in (Union, UnionType):
        assert len(inner) == 2 and NoneType in inner, kind
        return lambda data: None if data is None else parts()[0](data)
    if origin is Mapping:
        return lambda data: dict(zip(data, map(parts()[1], data.values()), strict=True))
    if origin in (tuple, frozenset):
        return lambda data: origin(map(parts()[0], data) if data else ())
    if origin is Literal:
        return str
    if is_record:
        return lambda data: kind(*(read(item) for read, item in zip(parts(), data, strict=True)))
    made: Callable[[Any], Any] = kind
    return made
