"""What a template computes with: plain data whose strings remember where they were written."""

import json
from collections.abc import Iterator
from typing import Any, Self

from placement_lint.model.document import Field
from placement_lint.render.merging import Layered


class Text(str):
    at: Field

    @classmethod
    def of(cls, text: str, at: Field) -> Self:
        made = cls(text)
        made.at = at
        return made


class Unknown(str):
    """What only the deployer knows. It prints as a variable, which no later step takes as known."""


UNKNOWN = Unknown("$UNKNOWN")


class Partial(dict[str, Any]):
    """A mapping that may have more entries than these."""

    def __missing__(self, key: str) -> Unknown:
        return UNKNOWN


def data_of(value: Field | Layered) -> Any:
    if value.is_mapping:
        return {key: data_of(entry) for key, entry in value.entries().items()}
    if value.is_list:
        return [data_of(item) for item in value.items()]
    field = value.source if isinstance(value, Layered) else value
    if field.unknown and (not field.raw or field.raw.startswith("ENC[")):
        return UNKNOWN
    data = field.data if value else None
    return Text.of(data, field) if isinstance(data, str) else data


def merged(weaker: Any, stronger: Any) -> Any:
    """Mappings merge, and all else is replaced."""
    if not (isinstance(weaker, dict) and isinstance(stronger, dict)):
        return stronger
    both = weaker | {key: merged(weaker.get(key), value) for key, value in stronger.items()}
    return Partial(both) if Partial in (type(weaker), type(stronger)) else both


def leaves(value: Any, route: str = "") -> Iterator[tuple[str, Any]]:
    """Each scalar in it, with its route: `a.b.0`."""
    if not isinstance(value, dict | list):
        yield route, value
        return
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(inner, f"{route}.{step}" if route else str(step))


def shown(value: Any) -> str:
    """As Go's `%v` prints it."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return f"[{' '.join(map(shown, value))}]"
    if isinstance(value, dict):
        return f"map[{' '.join(f'{key}:{shown(value[key])}' for key in sorted(value))}]"
    return "<nil>" if value is None else json.dumps(value).removesuffix(".0")


def as_yaml(value: Any) -> str:
    """In block style, since a template may go on with the same list or mapping."""
    if not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return "\n".join("- " + as_yaml(item).replace("\n", "\n  ") for item in value)
    entries = []
    for key, entry in sorted(value.items()):
        lead = "\n" if entry and isinstance(entry, dict | list) else " "
        entries.append(f"{as_yaml(key)}:" + (lead + as_yaml(entry)).replace("\n", "\n  "))
    return "\n".join(entries)
