"""Placement values that a chart reads, but that are given in a shape which it does not take."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.tree import Plain, plain
from placement_lint.render.helm import keys
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.origin import HelmOrigin
from placement_lint.render.helm.trials import Trials
from placement_lint.render.merging import Layered, Route

_MOST_TRIALS = 12
_AS_TEXT = re.compile(r"\{\{-?\s*(?:quote )?(?:\$\w*)?((?:\.\w+)+)\s*(?:\|\s*s?quote\s*)?-?\}\}")
_EXAMPLE_ITEM = re.compile(r"\s*#\s*- \w+:")


class Mistyped(NamedTuple):
    """`effect` is a clause, less its subject: the chart."""

    route: Route
    effect: str


def mistyped(origin: HelmOrigin, route: Route, value: Layered) -> Mistyped | None:
    """What comes out in a pod's own field is left to the rules for pods."""
    use = origin.uses.by_key.get(route)
    if use == "rendered" or not (value.is_mapping or value.is_list):
        return None
    text = _as_go_prints(plain(value.node()))
    if "map[" in text and _takes_text(origin.chart, route):
        lines = (line for own in origin.texts if text in own for line in own.split("\n"))
        holders = (line.partition(":")[0].strip() for line in lines if text in line)
        if not all(map(keys.field_of, holders)):
            return Mistyped(route, f"takes text here, and prints this as `{text[:60]}`")
    if use == "later" and value.is_mapping and _takes_a_list(origin, route):
        return Mistyped(route, "takes a list here, and passes this mapping on")
    return None


def _takes_text(chart: Chart, route: Route) -> bool:
    """An equal value under another key may be the one that was printed."""
    texts = (text for _, part in chart.scopes() for text in part.templates.values())
    printed = (name.rpartition(".Values")[2] for text in texts for name in _AS_TEXT.findall(text))
    return any(f".{keys.dotted(route)}".endswith(name) for name in printed)


def _takes_a_list(origin: HelmOrigin, route: Route) -> bool:
    """Charts write `[]` or `{}` for any empty value, so it takes an item, or an example of one."""
    default = origin.chart.defaults.at(route)
    if keys.field_of(route[-1]) not in ("affinity", "nodeSelector"):
        return False  # The others are lists in a pod too, and the rules for pods say so.
    if not default or default.has_content:
        return default.is_list
    span = default.source.span
    files = (part.files.get("values.yaml") for _, part in origin.chart.scopes())
    lines = next((file.text().split("\n") for file in files if file and file.path == span.path), [])
    return any(map(_EXAMPLE_ITEM.match, lines[span.line : span.line + 1]))


def _as_go_prints(data: Plain) -> str:
    if isinstance(data, dict):
        return f"map[{' '.join(f'{key}:{_as_go_prints(data[key])}' for key in sorted(data))}]"
    if isinstance(data, list):
        return f"[{' '.join(map(_as_go_prints, data))}]"
    return str(data).lower() if isinstance(data, bool) else str(data)


def refused(given: Layered, trials: Trials, complaint: str) -> Iterator[Mistyped]:
    """Of a release that helm failed on: the values that it fails on, if it does on no others."""
    values = {route: v for route, v in keys.placement_values(given) if keys.says_something(v)}
    if not values or trials.without(values) is None:
        return
    for route, value in [*values.items()][:_MOST_TRIALS]:
        is_known = all(not inner.source.unknown for _, inner in (((), value), *value.walk()))
        if is_known and (len(values) == 1 or trials.without(values.keys() - {route}) is None):
            yield Mistyped(route, f"renders without it. With it, {complaint}")
