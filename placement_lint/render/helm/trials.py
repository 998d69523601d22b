"""Renders a release again with other values, to see what a key really does."""

import binascii
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import reduce

from placement_lint.model.tree import Plain
from placement_lint.render.helm.keys import field_of
from placement_lint.render.merging import Route
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runner import Runner

MARK = re.compile(r"lintmark(\d+)x")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{16,}={0,2}")
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"

Changes = Mapping[Route, Plain]
Slot = tuple[str, int]
"""The template that printed a document, and which of its documents that is. Names may change."""


@dataclass
class Trials:
    """`given` are the release's own values, and `render` runs helm on any."""

    given: Plain
    render: Callable[[Runner, Plain], Future[list[str]]]
    runner: Callable[[], Runner]
    _tried: dict[str, list[str] | None] = field(default_factory=dict)

    def start(self, runner: Runner, changes: Changes) -> Future[list[str]]:
        values = self.given
        for route, value in changes.items():
            values = with_value(values, route, value)
        return self.render(runner, values)

    def run(self, changes: Changes) -> list[str] | None:
        """The text of each document; None if helm fails on these values."""
        key = repr(changes)
        if key not in self._tried:
            self._tried[key] = None
            with suppress(NotRenderedError), closing(self.runner()) as runner:
                self._tried[key] = self.start(runner, changes).result()
        return self._tried[key]

    def without(self, routes: Iterable[Route]) -> list[str] | None:
        """Like `run`, with the chart's defaults in place of some values."""
        return replace(self, given=reduce(_without, routes, self.given), _tried={}).run({})

    def readers(self, routes: list[Route]) -> dict[Route, set[Slot]]:
        """The documents that each key reaches, when all of them are set at once."""
        marks = {route: _sample(route, mark(number)) for number, route in enumerate(routes)}
        texts = self.run(marks) if routes else []
        if texts is None:
            # Some template takes another shape. Halving finds which, for a few renderings.
            half = len(routes) // 2
            is_affordable = half and len(self._tried) < 24
            return (
                self.readers(routes[:half]) | self.readers(routes[half:]) if is_affordable else {}
            )
        found: dict[Route, set[Slot]] = {}
        for slot, text in by_slot(texts).items():
            for number in marks_in([text]) & set(range(len(routes))):
                found.setdefault(routes[number], set()).add(slot)
        return {route: found[route] for route in routes if route in found}


def by_slot(texts: list[str]) -> dict[Slot, str]:
    """Helm does not repeat the source after each of several `---` in a row."""
    counts, found, source = Counter[str](), {}, ""
    for text in texts:
        source = text.partition("\n")[0] if text.startswith("# Source: ") else source
        counts[source] += 1
        found[source, counts[source]] = text
    return found


def mark(number: int) -> str:
    return f"lintmark{number}x"


def marks_in(texts: Iterable[str]) -> set[int]:
    """Also those that a Secret has encoded."""
    return {int(number) for text in with_decoded(texts) for number in MARK.findall(text)}


def with_decoded(texts: Iterable[str]) -> Iterator[str]:
    """Each text, and what a Secret in it has encoded."""
    for text in texts:
        yield text
        for token in _ENCODED.findall(text) if "kind: Secret" in text else ():
            with suppress(binascii.Error):
                yield binascii.a2b_base64(token).decode(errors="replace")


def with_value(data: Plain, route: Route, value: Plain) -> Plain:
    if not route:
        return value
    step, rest = route[0], route[1:]
    if isinstance(step, int):
        items = data if isinstance(data, list) else []
        return [
            with_value(item, rest, value) if n == step else item for n, item in enumerate(items)
        ]
    entries = data if isinstance(data, dict) else {}
    return entries | {step: with_value(entries.get(step), rest, value)}


def _without(data: Plain, route: Route) -> Plain:
    step, rest = route[0], route[1:]
    if isinstance(data, list):
        return [_without(item, rest) if n == step else item for n, item in enumerate(data)]
    if not isinstance(data, dict):
        return data
    return {k: _without(v, rest) if k == step else v for k, v in data.items() if rest or k != step}


def marked(route: Route, value: Plain, text: str) -> Plain:
    """The value in the same shape, but with the text in it; None if there is no place for it."""
    if isinstance(value, list) and field_of(route[-1]) == "tolerations":
        return [*value, {"key": text, "operator": "Exists"}]
    if (renamed := _renamed(value, text)) != value:
        return renamed
    if not isinstance(value, dict) or any(isinstance(v, dict | list) for v in value.values()):
        return None
    return value | {text: "set"} if field_of(route[-1]) == "nodeSelector" else None


def _renamed(value: Plain, text: str) -> Plain:
    if isinstance(value, dict):
        return {
            k: text if k in ("key", "topologyKey") else _renamed(v, text) for k, v in value.items()
        }
    return [_renamed(item, text) for item in value] if isinstance(value, list) else value


def _sample(route: Route, text: str) -> Plain:
    demand: Plain = {"key": text, "operator": "Exists"}
    match field_of(route[-1]):
        case "tolerations":
            return [demand]
        case "nodeSelector":
            return {text: "set"}
        case "affinity":
            terms: Plain = {"nodeSelectorTerms": [{"matchExpressions": [demand]}]}
            return {"nodeAffinity": {_REQUIRED: terms}}
    return [{"maxSkew": 1, "topologyKey": text, "whenUnsatisfiable": "ScheduleAnyway"}]
