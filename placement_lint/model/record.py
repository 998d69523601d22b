"""Dataclasses that are cheap to define and to make.

A frozen dataclass compiles six methods at import, which for the whole model is a third of a small
run's time. These compile only `__init__`. It is mypy that refuses an assignment to their fields.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def entity(cls: type[T]) -> type[T]:
    """An immutable record that equals only itself."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # Else `dataclass` works out a signature for it.
    made: Any = dataclass(slots=True, repr=False, eq=False)(cls)
    made.__repr__ = _describe
    return cast(type[T], made)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """An immutable record that equals any other with the same compared fields."""
    made: Any = entity(cls)
    key = attrgetter(*(one.name for one in fields(made) if one.compare))
    made.__eq__ = lambda self, other: type(other) is made and key(self) == key(other)
    made.__hash__ = lambda self: hash(key(self))
    return cast(type[T], made)


def _describe(record: Any) -> str:
    shown = (f"{one.name}={getattr(record, one.name)!r}" for one in fields(record) if one.repr)
    return f"{type(record).__name__}({', '.join(shown)})"
