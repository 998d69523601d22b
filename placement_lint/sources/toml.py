"""TOML inside a string, as a located tree. A GitLab runner's chart takes its config so."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable

from placement_lint.model.tree import Mapping, Node, Scalar, Sequence, Span

_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_OPENING = re.compile(rf"\s*(\[\[?)?\s*({_KEY}(?:\.{_KEY})*)\s*(?(1)\]|=)")

_Route = tuple[str | int, ...]


def toml_tree(text: str, span_of: Callable[[int, int, int], Span]) -> Node | None:
    """None if it is no TOML. `span_of` places a line's columns, all counted from 0.

    tomllib keeps no positions, so a value is at the line that opens with its key or its table's.
    """
    try:
        return _node(tomllib.loads(text), (), _spans(text, span_of), span_of(0, 0, 0))
    except (ValueError, RecursionError):
        return None


def _spans(text: str, span_of: Callable[[int, int, int], Span]) -> dict[_Route, Span]:
    spans: dict[_Route, Span] = {}
    items: Counter[_Route] = Counter()
    table: _Route = ()
    for number, line in enumerate(text.split("\n")):
        if opening := _OPENING.match(line):
            route = () if opening[1] else table
            *above, last = (key.strip("\"'") for key in re.findall(_KEY, opening[2]))
            for key in above:
                route = (*route, key)
                route += (items[route] - 1,) if items[route] else ()
            route = (*route, last)
            span = span_of(number, len(line) - len(line.lstrip()), len(line.rstrip()))
            spans.setdefault(route, span)
            if opening[1] == "[[":
                items[route] += 1
                route = (*route, items[route] - 1)
                spans[route] = span
            table = route if opening[1] else table
    return spans


def _node(value: object, route: _Route, spans: dict[_Route, Span], around: Span) -> Node:
    span = spans.get(route, around)
    if isinstance(value, dict):
        nodes = {key: _node(item, (*route, key), spans, span) for key, item in value.items()}
        return Mapping(span, {key: (node.span, node) for key, node in nodes.items()})
    if isinstance(value, list):
        return Sequence(span, [_node(v, (*route, i), spans, span) for i, v in enumerate(value)])
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return Scalar(span, value if isinstance(value, int | float) else text, text)
