"""Go's own template functions, and the usual ones of Sprig. Any other makes a gap."""

import base64
import json
import operator
import posixpath
import re
from collections.abc import Callable
from typing import Any

from placement_lint.render.deployers.templating.data import (
    UNKNOWN,
    Partial,
    Text,
    Unknown,
    as_yaml,
    data_of,
    merged,
    shown,
)
from placement_lint.render.deployers.templating.syntax import TemplateError
from placement_lint.sources.documents import read_documents
from placement_lint.sources.embedded import tops_of

Functions = dict[str, Callable[..., Any]]

LONGEST = 1 << 21
_KINDS = {"string": str, "map": dict, "slice": list, "bool": bool, "invalid": type(None)}


def _index(holder: Any, *steps: Any) -> Any:
    for step in steps:
        if isinstance(holder, Unknown):
            break
        holder = holder.get(step) if type(holder) is dict else holder[step]
    return holder


def _dig(*arguments: Any) -> Any:
    *keys, default, holder = arguments
    for key in keys:
        if not isinstance(holder, dict) or key not in holder:
            return UNKNOWN if isinstance(holder, Partial | Unknown) else default
        holder = holder[key]
    return holder


def _printf(form: str, *arguments: Any) -> str:
    pending = list(arguments)

    def verb(match: re.Match[str]) -> str:
        if match[1] not in "%sdvtq":
            raise ValueError(form)
        text = "%" if match[1] == "%" else shown(pending.pop(0))
        return json.dumps(text) if match[1] == "q" else text

    return re.sub(r"%(.)", verb, form)


def _replace(old: str, new: str, text: str) -> str:
    if text.count(old) * len(new) > LONGEST:
        raise TemplateError("a text that is too long")
    return text.replace(old, new)


def _indent(width: int, text: str) -> str:
    return _replace("\n", "\n" + " " * min(width, 999), "\n" + text)[1:]


def _from_yaml(text: str) -> Any:
    if not isinstance(text, Text):
        documents = read_documents(text, "").documents
        return documents[0].top.data if documents else {}
    tops = tops_of(text.at)
    return data_of(tops[0]) if tops else {}


def _required(message: str, value: Any) -> Any:
    return _fail(message) if value in (None, "") else value


def _fail(message: str) -> None:
    raise TemplateError(f"it fails with {message[:80]!r}")


def _cut(length: int, text: str) -> str:
    return text[:length] if length >= 0 else text[length:]


FUNCTIONS: Functions = {
    "eq": lambda one, *others: one in others,
    **{name: getattr(operator, name) for name in ("ne", "lt", "le", "gt", "ge", "sub")},
    "add": lambda *numbers: sum(map(int, numbers)),
    "add1": lambda number: int(number) + 1,
    **dict.fromkeys(("int", "int64", "atoi"), lambda value: int(value or 0)),
    **dict.fromkeys(("not", "empty"), operator.not_),
    "default": lambda default, value=None: value or default,
    "coalesce": lambda *values: next(filter(None, values), None),
    "ternary": lambda yes, no, condition: yes if condition else no,
    "required": _required,
    "fail": _fail,
    "kindIs": lambda kind, value: isinstance(value, _KINDS[kind]),
    # Lists and mappings
    "len": len,
    "index": _index,
    "dig": _dig,
    "get": lambda mapping, key: _dig(key, "", mapping),
    "hasKey": lambda m, key: key in m or (isinstance(m, Partial) and UNKNOWN),
    "keys": lambda mapping: sorted(mapping),
    "dict": lambda *pairs: dict(zip(map(shown, pairs[::2]), pairs[1::2], strict=True)),
    "list": lambda *items: list(items),
    "append": lambda items, item: [*items, item],
    "concat": lambda *lists: [item for items in lists for item in items],
    "has": lambda item, items: item in (items or ()),
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "deepCopy": lambda value: merged(value, value),
    # Strings
    "print": lambda *values: "".join(map(shown, values)),
    "printf": _printf,
    "toString": shown,
    "quote": lambda value: "" if value is None else json.dumps(shown(value), ensure_ascii=False),
    "squote": lambda value: "" if value is None else f"'{shown(value)}'",
    "lower": str.lower,
    "upper": str.upper,
    "trim": str.strip,
    "trimAll": lambda characters, text: text.strip(characters),
    "trimPrefix": lambda prefix, text: text.removeprefix(prefix),
    "trimSuffix": lambda suffix, text: text.removesuffix(suffix),
    "hasPrefix": lambda prefix, text: text.startswith(prefix),
    "hasSuffix": lambda suffix, text: text.endswith(suffix),
    "contains": lambda part, text: part in text,
    "trunc": _cut,
    "replace": _replace,
    "join": lambda glue, items: _replace("\0", glue, "\0".join(map(shown, items))),
    "splitList": lambda glue, text: text.split(glue),
    "split": lambda glue, text: {f"_{i}": part for i, part in enumerate(text.split(glue))},
    "indent": _indent,
    "nindent": lambda width, text: "\n" + _indent(width, text),
    "base": lambda path: posixpath.basename(path.rstrip("/")),
    "dir": lambda path: posixpath.dirname(path) or ".",
    "b64enc": lambda text: base64.b64encode(text.encode()).decode(),
    "b64dec": lambda text: base64.b64decode(text).decode(),
    "toYaml": as_yaml,
    "toJson": lambda value: json.dumps(value, sort_keys=True, separators=(",", ":")),
    **dict.fromkeys(("fromYaml", "fromJson"), _from_yaml),
}
