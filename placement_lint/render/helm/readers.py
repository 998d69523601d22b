"""What may read a value, as far as that shows without a rendering."""

from collections.abc import Iterator
from functools import cache

from placement_lint.model.document import Field
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.keys import References
from placement_lint.render.merging import Layered, Route

_SWITCHES = ("enabled", "enable", "create", "install", "deploy")


class Readers:
    def __init__(self) -> None:
        self.references = cache(_references)
        self._own = cache(_own_references)

    def above(self, top: Chart, route: Route, depth: int) -> Iterator[tuple[References, Route]]:
        """Like `views`, for the own code of the charts above the one at that depth of the route."""
        for scope, chart in top.scopes():
            if len(scope) < depth and route[: len(scope)] == scope:
                yield self._own(chart), route[len(scope) :]

    def views(self, top: Chart, route: Route) -> Iterator[tuple[References, Route]]:
        """The code of each chart that sees the value, with the route by which it does."""
        for scope, chart in top.scopes():
            if "global" in route:
                yield self.references(top, chart), route[route.index("global") :]
            elif route[: len(scope)] == scope and len(route) > len(scope):
                yield self.references(top, chart), route[len(scope) :]


def _own_references(chart: Chart) -> References:
    references = References()
    for text in chart.templates.values():
        references.add(text)
    references.routes.discard(())  # Passing on all its values, it picks out none of a dependency's.
    return references


def _references(top: Chart, chart: Chart) -> References:
    """Those of a chart's own templates, and of the named ones that it can include."""
    references = References()
    for _, other in top.scopes() if chart.templates else ():
        for text in other.templates.values():
            if other is chart or "define" in text:
                references.add(text)
    return references


def in_strings(values: Layered) -> References:
    """The chart may pass a string through `tpl`."""
    references = References()
    for _, value in values.walk():
        references.add(value.source.raw)
    return references


def is_anchor(at: Field) -> bool:
    """Whether the value is there to be used elsewhere, through a YAML alias."""
    is_an_alias = at.node is not None and at.key is not None and at.node.span < at.key
    holders = (*(() if is_an_alias else (at,)), *at.ancestors())
    return any(holder.node is not None and holder.node.shared for holder in holders)


def is_switched_on(chart: Chart | None, values: Layered, route: Route) -> bool:
    holders = [values.at(route[:length]) for length in range(len(route) + 1)]
    switches = [holder[name] for holder in holders for name in _SWITCHES]
    for scope, inner in chart.scopes() if chart else ():
        for entry in inner.declared:
            if route[: len(scope) + 1] == (*scope, entry["alias"].raw or entry["name"].raw):
                paths = [path.strip().split(".") for path in entry["condition"].raw.split(",")]
                switches += [values.at((*scope, *path)) for path in paths]
                switches += [values["tags"][tag.raw] for tag in entry["tags"].items()]
    return not any(switch.source.boolean is False for switch in switches)
