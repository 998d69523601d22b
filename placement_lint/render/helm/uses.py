"""What becomes of the placement values that are given to somebody else's chart.

Each is marked, and the chart is rendered once more. A mark in a placement field shows a value that
is judged there. One elsewhere, as in a ConfigMap, is for pods that the application makes later.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from placement_lint.model.document import BesideRendering, Document, Field
from placement_lint.model.tree import plain
from placement_lint.render.helm.keys import field_of, placement_values, says_something
from placement_lint.render.helm.trials import Trials, mark, marked, marks_in
from placement_lint.render.helm.values import MergedValues
from placement_lint.render.merging import Layered, Route
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runner import Runner
from placement_lint.render.tracing import Site
from placement_lint.sources.documents import read_documents
from placement_lint.sources.relevance import Vocabulary

Use = Literal["rendered", "later", "unread"]
Printed = tuple[str, str, Route]
"""The kind and name of an object, and a placement field of it."""

_OBJECT = re.compile(r"^kind: (?!Pod\b)", re.M)


class Uses(NamedTuple):
    """`feeding` has the keys whose marks came out in each field."""

    by_key: Mapping[Route, Use] = {}
    feeding: Mapping[Printed, list[Route]] = {}

    def in_doubt(self) -> "Uses":
        """A value that we lack, such as an API key, may switch on the pod that reads the unread."""
        return self._replace(by_key={k: use for k, use in self.by_key.items() if use != "unread"})


def start_marking(trials: Trials, runner: Runner, given: Layered) -> Callable[[], Uses]:
    """A value that cannot be marked is left out. All are, if the chart fails on the marks."""
    values = [(route, value) for route, value in placement_values(given) if says_something(value)]
    marks = (marked(r, plain(v.node()), mark(n)) for n, (r, v) in enumerate(values))
    changes = {route: new for (route, _), new in zip(values, marks, strict=True) if new}
    printed = trials.start(runner, changes) if changes else None

    def wait() -> Uses:
        try:
            texts = printed.result() if printed else []
        except NotRenderedError:
            return Uses()
        routes = {n: route for n, (route, _) in enumerate(values) if route in changes}
        feeding = {
            printed_at(at): [routes[n] for n in sorted(marks_in([repr(at.data)]) & routes.keys())]
            for at in _placement_fields(texts)
        }
        by_key: dict[Route, Use] = dict.fromkeys(changes, "unread")
        by_key.update((routes[n], "later") for n in marks_in(texts) & routes.keys())
        by_key.update((route, "rendered") for found in feeding.values() for route in found)
        return Uses(by_key, feeding)

    return wait


def printed_at(field: Field) -> Printed:
    return field.document.kind, field.document.name, field.route


def _placement_fields(texts: list[str]) -> Iterator[Field]:
    documents = (d for t in texts if marks_in([t]) for d in read_documents(t, "").documents)
    return (at for document in documents for at in document.top.walk() if field_of(at.name))


class LaterValues(MergedValues, BesideRendering):
    """The given values over the chart's defaults, for the pods that its output does not show."""

    def __init__(self, site: Site, values: Layered, given: Layered, later: set[Route]) -> None:
        super().__init__(site, values, partial=False)
        self._given = given
        self._later = later

    def is_for_later(self, fields: list[Field], is_spawned: bool) -> bool:
        routes = [_outermost(field).route for field in fields]
        if is_spawned:
            return any(self._given.at(route) for route in routes)
        return any(r[:length] in self._later for r in routes for length in range(len(r) + 1))


def later_values(
    site: Site, values: Layered, given: Layered, uses: Uses, vocabulary: Vocabulary
) -> list[Document]:
    if not vocabulary.has_word("\n".join(f"{r[-1]}: {v.source.raw}" for r, v in given.walk())):
        return []
    later = {r for r, v in placement_values(given) if says_something(v)} - uses.by_key.keys()
    later |= {route for route, use in uses.by_key.items() if use == "later"}
    for route, value in given.walk():
        text = value.source.raw
        # A whole object in a string is one that the chart prints as it is.
        if "\n" in text and not field_of(route[-1]) and not _OBJECT.search(text):
            later.add(route)
    for route in (route for route, use in uses.by_key.items() if use == "unread"):
        values = values.put(route, Layered(values.at(route).source, deleted=True))
    entries = {key: value for key, value in values.entries().items() if given[key]}
    return [LaterValues(site, Layered(given.source, entries), given, later).document()]


def _outermost(field: Field) -> Field:
    host = field.document.host
    return field if host is None else _outermost(host)
