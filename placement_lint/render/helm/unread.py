"""Placement values that are set for a local chart, and that reach no rendered object."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from placement_lint.model.document import Field
from placement_lint.model.inputs import UnreadValue
from placement_lint.model.tree import Span
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import ACTION, words
from placement_lint.render.merging import Layered, Route
from placement_lint.render.tracing import written

_PLACEMENT = re.compile(
    r"(?:tolerations?|node[_-]?selectors?|affinity|topology_?spread_?constraints?)$", re.I
)
_ABSOLUTE = re.compile(r"\.Values\b((?:\.\w+)*)")
_WHOLE_CONTEXT = re.compile(r"\bto(?:Yaml|Json) +\$(?![\w.])")
_SWITCHES = ("enabled", "enable", "create", "install", "deploy")


@dataclass
class _References:
    """What template code names: routes from `.Values`, and keys of we know not what."""

    routes: set[Route] = field(default_factory=set)
    loose: set[str] = field(default_factory=set)

    def add(self, text: str) -> None:
        for code in ACTION.findall(text):
            if code.startswith("/*"):
                continue
            self.routes.update(tuple(route.split(".")[1:]) for route in _ABSOLUTE.findall(code))
            self.loose |= words(_ABSOLUTE.sub(" ", code))
            # A helper that is handed other values under this name reads them as `.Values`.
            if '"Values"' in code or _WHOLE_CONTEXT.search(code):
                self.routes.add(())

    def reach(self, route: Route) -> bool:
        """Whether code holds a parent of the value, and so could print or search it."""
        return any(route[:length] in self.routes for length in range(len(route)))

    def name(self, route: Route) -> bool:
        """Whether code may ask for this very value."""
        if any(known[: len(route)] == route for known in self.routes):
            return True
        return self.reach(route) and (route[-1] in self.loose or (route[-1],) in self.routes)


@dataclass
class _Suspect:
    at: Field
    chart: str
    enabled: bool = False
    renderings: list[str] = field(default_factory=list)


class UnreadValues:
    """A value is unread only if it is so in every rendering that it is set for."""

    def __init__(self) -> None:
        self._suspects: dict[Span, _Suspect] = {}
        self._read: set[Span] = set()
        self._references = cache(_references)

    def found(self) -> list[UnreadValue]:
        return [
            UnreadValue(s.at, s.chart, s.enabled, tuple(dict.fromkeys(s.renderings)))
            for span, s in self._suspects.items()
            if span not in self._read and not span.path.endswith(".tgz")
        ]

    def note(self, label: str, chart: Chart, values: Layered, output: str) -> None:
        candidates = list(_placement_values(values, ()))
        in_values = _References()
        for _, value in values.walk() if candidates else ():
            in_values.add(value.source.raw)  # The chart may pass a string through `tpl`.
        for route, value in candidates:
            views = [(in_values, route), *self._views(chart, route)]
            named = any(references.name(inner) for references, inner in views)
            reached = named or any(references.reach(inner) for references, inner in views)
            imported = any(e["import-values"] for _, c in chart.scopes() for e in c.declared)
            at = written(value.source).field
            if _is_anchor(at) or ((reached or imported) and _shows_in(value, output)):
                self._read.add(at.span)
                continue
            suspect = self._suspects.setdefault(at.span, _Suspect(at, chart.folder))
            suspect.renderings.append(label)
            # Code that names the value and printed nothing is behind some condition.
            suspect.enabled |= not named and _is_switched_on(chart, values, route)

    def _views(self, top: Chart, route: Route) -> Iterator[tuple[_References, Route]]:
        """The code of each chart that sees the value, with the route by which it does."""
        for scope, chart in top.scopes():
            if "global" in route:
                yield self._references(top, chart), route[route.index("global") :]
            elif route[: len(scope)] == scope and len(route) > len(scope):
                yield self._references(top, chart), route[len(scope) :]


def _references(top: Chart, chart: Chart) -> _References:
    """Those of a chart's own templates, and of the named ones that it can include."""
    references = _References()
    for _, other in top.scopes():
        for text in other.templates.values():
            if other is chart or "define" in text:
                references.add(text)
    return references


def _placement_values(values: Layered, route: Route) -> Iterator[tuple[Route, Layered]]:
    steps: list[tuple[str | int, Layered]] = [*values.entries().items(), *enumerate(values.items())]
    for step, value in steps:
        if isinstance(step, str) and _PLACEMENT.search(step):
            if any(inner and inner.source.raw for _, inner in value.walk()):
                yield (*route, step), value
        else:
            yield from _placement_values(value, (*route, step))


def _shows_in(value: Layered, output: str) -> bool:
    """Whether the output has all the strings of some part of the value, in whatever form."""

    def strings(part: Layered) -> list[str]:
        leaves = (part, *(inner for _, inner in part.walk()))
        return [text for leaf in leaves if leaf and (text := leaf.source.text)]

    parts = [*value.items(), *value.entries().values()]
    return any(all(text in output for text in strings(part)) for part in parts if part)


def _is_anchor(at: Field) -> bool:
    """Whether the value is there to be used elsewhere, through a YAML alias."""
    return any(holder.node is not None and holder.node.shared for holder in (at, *at.ancestors()))


def _is_switched_on(chart: Chart, values: Layered, route: Route) -> bool:
    holders = [values.at(route[:length]) for length in range(len(route) + 1)]
    switches = [holder[name] for holder in holders for name in _SWITCHES]
    for scope, inner in chart.scopes():
        for alias, (_, entry) in inner.dependencies.items():
            if route[: len(scope) + 1] == (*scope, alias):
                paths = [path.strip().split(".") for path in entry["condition"].raw.split(",")]
                switches += [values.at((*scope, *path)) for path in paths]
                switches += [values["tags"][tag.raw] for tag in entry["tags"].items()]
    return not any(switch.source.boolean is False for switch in switches)
