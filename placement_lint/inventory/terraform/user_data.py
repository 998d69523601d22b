"""The labels and taints that an EC2 instance's user data gives its kubelet."""

import re
from collections.abc import Iterator

from placement_lint.model.tree import Span
from placement_lint.terraform import texts
from placement_lint.terraform.values import (
    Entries,
    Entry,
    Items,
    Text,
    Unknown,
    Value,
    because,
    members,
    rest_of,
)

_FLAG = re.compile(r"--(node-labels|register-with-taints)(?:=| +)\\?['\"]?([^\s'\"\\]+)")
_TABLE = re.compile(r"^\s*\[settings\.kubernetes\.node-(labels|taints)\]((?:= *\[|[^\[])*+)", re.M)
_ROW = re.compile(r"""^\s*["']?([^\s"'=#]+)["']? *= *(\[[^]]*|["'][^"'\n]*["'])""", re.M)
_STRING = re.compile(r"""["']([^"'\n]*)["']""")
_OTHER_TAINTS = re.compile("registerWithTaints|kubernetes.node-taints[^]]")
_MAX_PODS = re.compile(r"""(?<!use-)(?:max-pods|maxPods)["']? *[=: ] *["']?(\$|[0-9]{1,4})""")
_COMMENT = re.compile(r"^[ \t]*#.*", re.M)


def kubelet_settings(user_data: Value, at: Span, is_all: bool) -> dict[str, Entry]:
    """As the attributes `kubelet_labels`, `kubelet_taints` and `max_pods`.

    If the user data `is_all` that sets them, a part that is unknown may set more.
    """
    labels: dict[str, Entry] = {}
    taints: list[Value] = []
    hidden: dict[str, Unknown] = {}
    found: dict[str, Entry] = {}
    for part in _strings(user_data):
        text = texts.sketch_of(part)
        if isinstance(part, Unknown) and is_all and not (part.sketch and _FLAG.search(text.value)):
            hidden |= dict.fromkeys(("labels", "taints"), because(part))
        if _OTHER_TAINTS.search(text.value):
            hidden["taints"] = Unknown(
                text.span, "the user data sets them in a form that is not read"
            )
        if limit := _MAX_PODS.search(_COMMENT.sub(_blank, text.value)):
            pods = _placed(text, limit.start(), len(limit[0]), limit[1])
            found["max_pods"] = Entry(pods.span, pods if limit[1] != "$" else Unknown(at, ""))
        for kind, written in _settings(text):
            key, _, value = written.value.partition("=")
            computed = Unknown(written.span, "the user data works it out on the node")
            cause = (
                because(part)
                if isinstance(part, Unknown) and texts.HOLE in written.value
                else computed
            )
            # A variable of the shell may hold further labels, and one of Terraform's rarely does.
            if "$" in key or ("$" in value and (kind == "taints" or cause is computed)):
                hidden[kind] = cause
            if kind == "labels" and "$" not in key:
                known = Text(written.span, value)
                labels[key] = Entry(written.span, cause if "$" in value else known)
            elif kind == "taints" and "$" not in written.value:
                taints.append(written)
    if labels or "labels" in hidden:
        found["kubelet_labels"] = Entry(at, Entries(at, labels, "map", hidden.get("labels"), 1))
    found["kubelet_taints"] = Entry(at, Items(at, tuple(taints), "list", hidden.get("taints"), 1))
    return found


def _strings(value: Value) -> Iterator[Text | Unknown]:
    if isinstance(value, Text | Unknown):
        yield from _strings(value.encodes) if value.encodes else [value]
    for member in (*members(value), *filter(None, [rest_of(value)])):
        yield from _strings(member)


def _blank(comment: re.Match[str]) -> str:
    return " " * len(comment[0])


def _placed(text: Text, offset: int, length: int, words: str) -> Text:
    _, span, exact = texts.piece_at(text, offset)
    end = min(span.column + length, span.end_column)
    return Text(span._replace(end_column=end) if exact else span, words)


def _settings(text: Text) -> Iterator[tuple[str, Text]]:
    """Each `key=value` or `key=value:Effect`, from the kubelet's flags or Bottlerocket's tables."""
    code = _COMMENT.sub(_blank, text.value)
    for flag in _FLAG.finditer(code):
        for part in re.finditer("[^,]+", flag[2]):
            kind = "labels" if flag[1] == "node-labels" else "taints"
            yield kind, _placed(text, flag.start(2) + part.start(), len(part[0]), part[0])
    for table in _TABLE.finditer(code):
        for row in _ROW.finditer(table[2]):
            start = table.start(2) + row.start(1)
            for value in _STRING.findall(row[2]):
                yield table[1], _placed(text, start, row.end() - row.start(1), f"{row[1]}={value}")
