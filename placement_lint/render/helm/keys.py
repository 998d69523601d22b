"""The keys of a chart's values that have to do with placement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache

from placement_lint.model.prose import near_spelling
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import ACTION, words
from placement_lint.render.merging import Layered, Route

_FIELDS = {
    "tolerations": re.compile(r"tolerations?$", re.I),
    "nodeSelector": re.compile(r"node[_-]?selectors?$", re.I),
    "affinity": re.compile(r"affinity$", re.I),
    "topologySpreadConstraints": re.compile(r"topology_?spread_?constraints?$", re.I),
}
_SHARED = ("global", "defaultPodOptions")
_ABSOLUTE = re.compile(r"\.Values\b((?:\.\w+)*)")
_WHOLE_CONTEXT = re.compile(r"\bto(?:Yaml|Json) +\$(?![\w.])")


@lru_cache(maxsize=4096)
def field_of(key: str | int) -> str | None:
    """The field of a pod that a key is for, also if it is misspelled."""
    if isinstance(key, int):
        return None
    if spelled := next((name for name, ending in _FIELDS.items() if ending.search(key)), None):
        return spelled
    return near_spelling(key, _FIELDS, 0.87) if key[:1].lower() in "tna" else None


def dotted(route: Route) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)[1:]


def is_shared(route: Route) -> bool:
    """Whether the key is meant for all of a chart's pods."""
    return any(step in _SHARED for step in route)


def placement_values(values: Layered, route: Route = ()) -> Iterator[tuple[Route, Layered]]:
    """The outermost values under a placement key, empty ones included."""
    steps: list[tuple[str | int, Layered]] = [*values.entries().items(), *enumerate(values.items())]
    for step, value in steps:
        if field_of(step):
            yield (*route, step), value
        else:
            yield from placement_values(value, (*route, step))


def says_something(value: Layered) -> bool:
    return any(inner and inner.source.raw for _, inner in value.walk())


@dataclass
class References:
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

    def spell_out(self, route: Route) -> bool:
        return any(known[: len(route)] == route for known in self.routes)

    def name(self, route: Route) -> bool:
        """Whether code may ask for this very value."""
        is_mentioned = route[-1] in self.loose or (route[-1],) in self.routes
        return self.spell_out(route) or (self.reach(route) and is_mentioned)


def likely_keys(chart: Chart, values: Layered, name: str) -> list[Route]:
    """The keys from which the chart may fill a field of a pod. Only a rendering can tell.

    They are those of its defaults, those that its templates spell out, and the neighbours of other
    placement keys.
    """
    found = [route for route, _ in placement_values(values)]
    for scope, part in chart.scopes():
        code = " ".join(text for text in part.templates.values() if ".Values" in text)
        spelled = (tuple(route.split(".")[1:]) for route in sorted(set(_ABSOLUTE.findall(code))))
        found += (r if r[0] == "global" else (*scope, *r) for r in spelled if r and field_of(r[-1]))
        # A library reads its own defaults among the values of the chart that uses it.
        if part.metadata["type"].raw == "library":
            found += ((*scope[:-1], *route) for route, _ in placement_values(part.defaults))
    own = [route for route in found if field_of(route[-1]) == name]
    neighbours = [(*route[:-1], name) for route in found]
    return [r for r in dict.fromkeys(own + neighbours) if _can_be_set(values, r, name)]


def _can_be_set(values: Layered, route: Route, name: str) -> bool:
    """Values cannot address an item of a list, and `podAntiAffinity: soft` is no affinity."""
    if any(isinstance(step, int) for step in route) or values.at(route).source.raw:
        return False
    holders = (values.at(route[:length]) for length in range(1, len(route)))
    is_part = name == "affinity" and route[-1] != name
    return not is_part and all(holder.is_mapping or not holder for holder in holders)


def likeness(route: Route, other: Route) -> float:
    """From 0 to 1: how plausibly `route` was meant for the component of `other`."""
    own, theirs = ([str(step).lower() for step in r[:-1]] for r in (route, other))
    if not own or not theirs:
        return float(own == theirs)
    best = [max(SequenceMatcher(None, a, b).ratio() for b in theirs) for a in own]
    alike = sum(ratio for ratio in best if ratio >= 0.75)
    return alike / max(len(own), len(theirs))
