"""Plain data to YAML that kubectl reads back unchanged, or to HCL.

ruamel's emitter follows YAML 1.2, and would leave `y` or `on` unquoted.
"""

import json
import re
from itertools import groupby

from placement_lint.model.document import Syntax
from placement_lint.model.tree import Plain
from placement_lint.sources.scalars import resolve

_NEEDS_NO_QUOTES = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_./-]*")
_PLAIN_LINES = re.compile(r"\w[ -~]*\n(?:[ -~]*[!-~]\n)+")
_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*")
_CAPITAL = re.compile(r"(?<=[a-z])[A-Z]")
# In a typed resource these are attributes, and any other mapping is a block.
_MAPS = ("nodeSelector", "labels", "matchLabels", "requests", "limits", "annotations")
_PLURAL_BLOCKS = ("matchExpressions", "matchFields")


def snippet(value: Plain, syntax: Syntax) -> str:
    """The value as it would be pasted into a file of that syntax."""
    if syntax == "yaml" or not isinstance(value, dict):
        return "\n".join(block(value))
    return "\n".join(_hcl_body(value, syntax == "blocks"))


def _hcl_body(entries: dict[str, Plain], as_blocks: bool) -> list[str]:
    """Laid out as `terraform fmt` would."""
    names = {key: _hcl_name(key, as_blocks) for key in entries}
    lines = []
    for is_flat, run in groupby(entries, lambda key: _is_flat(entries[key])):
        keys = list(run)
        width = max(len(names[key]) for key in keys) if is_flat else 0
        for key in keys:
            value, name = entries[key], names[key]
            if as_blocks and not is_flat and key not in _MAPS:
                is_plural = isinstance(value, list) and key not in _PLURAL_BLOCKS
                name = name.removesuffix("s") if is_plural else name
                for item in value if isinstance(value, list) else [value]:
                    inner = _hcl_body(item, True) if isinstance(item, dict) else []
                    lines += [f"{name} {{", *(f"  {line}" for line in inner), "}"]
            else:
                first, *rest = _hcl_value(value)
                lines += [f"{name:{width}} = {first}" if width else f"{name} = {first}", *rest]
    return lines


def _hcl_name(key: str, as_blocks: bool) -> str:
    name = _CAPITAL.sub(lambda letter: f"_{letter[0].lower()}", key) if as_blocks else key
    return name if _IDENTIFIER.fullmatch(name) else _hcl_value(name)[0]


def _is_flat(value: Plain) -> bool:
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) and item for item in items)


def _hcl_value(value: Plain) -> list[str]:
    if _is_flat(value) or not isinstance(value, dict | list):
        return [json.dumps(value).replace("${", "$${").replace("%{", "%%{")]
    if isinstance(value, dict):
        return ["{", *(f"  {line}" for line in _hcl_body(value, False)), "}"]
    items = "\n".join("\n".join(_hcl_value(item)) + "," for item in value)
    return ["[", *(f"  {line}" for line in items.split("\n")), "]"]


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
