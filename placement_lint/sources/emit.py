"""Plain data to YAML that kubectl reads back unchanged.

ruamel's emitter follows YAML 1.2, and would leave `y` or `on` unquoted.
"""

import json
import re

from placement_lint.model.tree import Plain
from placement_lint.sources.scalars import resolve

_NEEDS_NO_QUOTES = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_./-]*")
_PLAIN_LINES = re.compile(r"\w[ -~]*\n(?:[ -~]*[!-~]\n)+")


def flow(value: Plain) -> str:
    """The value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(flow, value)) + "]"
    if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value) and resolve(value) == value:
        return value
    return json.dumps(value)


def block(value: Plain, indent: int = 2, list_indent: int = 2) -> list[str]:
    """The value as lines. `list_indent` is how far a list's dashes stand in from its key."""
    if not value or not isinstance(value, dict | list):
        return [flow(value)]
    lines = []
    if isinstance(value, list):
        for item in value:
            first, *rest = block(item, indent, list_indent)
            lines += [f"- {first}", *(f"  {line}" for line in rest)]
        return lines
    for key, item in value.items():
        if item and isinstance(item, dict | list):
            margin = " " * (list_indent if isinstance(item, list) else indent)
            lines += [
                f"{flow(key)}:",
                *(margin + line for line in block(item, indent, list_indent)),
            ]
        elif isinstance(item, str) and _PLAIN_LINES.fullmatch(item):
            lines += [f"{flow(key)}: |", *(" " * indent + line for line in item.splitlines())]
        else:
            lines.append(f"{flow(key)}: {flow(item)}")
    return lines
