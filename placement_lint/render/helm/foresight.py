"""Placement values that are sure to be unread, though their chart is not rendered with them."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from placement_lint.model.document import Field, Inherited
from placement_lint.model.inputs import UnreadValue
from placement_lint.model.paths import download_of
from placement_lint.model.remote import Remote
from placement_lint.render.helm import keys, known_charts, rest
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.keys import References
from placement_lint.render.helm.origin import title_of
from placement_lint.render.helm.readers import Readers, in_strings, is_anchor, is_switched_on
from placement_lint.render.helm.release import Release
from placement_lint.render.merging import Layered, Route, merge

_Dependencies = dict[Route, Remote]
_KNOWN_FOR_EACH_STRANGER = 4


def in_release(release: Release, readers: Readers) -> Iterator[UnreadValue]:
    """Nothing for one whose chart we have whole: a rendering tells more."""
    top, given = release.whole_chart, release.values.merged
    if top and release.missing:
        values = _Values(top, merge(top.defaults, given), readers)
        yield from values.unread(_dependencies(top, only_missing=True))
    elif release.remote and not top:
        yield from _Values(None, given, readers).slips({(): release.remote})


def in_loose_file(file: Field, charts: list[Chart], readers: Readers) -> list[UnreadValue]:
    """Those that are unread in every chart that the file seems to be for."""
    found = [
        [*_Values(chart, Layered(file), readers).unread(_dependencies(chart, only_missing=False))]
        for chart in charts
        if _is_for(file, chart, readers)
    ]
    spans = [{value.at.span for value in own} for own in found]
    return [one for own in found[:1] for one in own if all(one.at.span in s for s in spans)]


def _is_for(file: Field, chart: Chart, readers: Readers) -> bool:
    """Whether it has values for a dependency, and hardly a key that is strange to the chart."""
    names = file.entries().keys()
    if names.isdisjoint((*chart.dependencies, *chart.missing)):
        return False
    own = {"global", "tags", *chart.missing, *chart.defaults.entries()}
    own.update(str(route[0]) for route in readers.references(chart, chart).routes if route)
    below = {
        name
        for inner, _ in chart.dependencies.values()
        for name in (*inner.defaults.entries(), *inner.missing)
    }
    strangers = [name for name in names - own - below if not keys.field_of(name)]
    return len(names & own) >= _KNOWN_FOR_EACH_STRANGER * len(strangers)


def _dependencies(top: Chart, only_missing: bool) -> _Dependencies:
    found = {}
    for scope, chart in top.scopes():
        for entry in chart.declared:
            name, version = entry["name"], chart.locked_version(entry)
            alias = entry["alias"].raw or name.raw
            if alias in chart.missing or not only_missing:
                found[*scope, alias] = Remote.chart(
                    entry["repository"].raw, name.raw, version, name
                )
    return found


class _Values:
    def __init__(self, top: Chart | None, values: Layered, readers: Readers) -> None:
        self._top, self._values, self._readers = top, values, readers

    @cached_property
    def _strings(self) -> References:
        return in_strings(self._values)

    def slips(self, charts: _Dependencies) -> Iterator[UnreadValue]:
        """By the table of known charts."""
        for scope, remote in charts.items():
            for slip in known_charts.slips(remote, self._values.at(scope)):
                route = (*scope, *slip.route)
                above = self._readers.above(self._top, route, len(scope)) if self._top else ()
                if at := self._unreached(route, above):
                    near = tuple(keys.dotted((*scope, *other)) for other in slip.meant)
                    yield UnreadValue(at, remote.name, True, (), keys.dotted(route), near)

    def unread(self, dependencies: _Dependencies) -> Iterator[UnreadValue]:
        """The slips, and then those that no missing chart is given and no template reaches."""
        yield from self.slips(dependencies)
        top = self._top
        if not top or any(e["import-values"] for _, chart in top.scopes() for e in chart.declared):
            return
        unseen = [(*scope, alias) for scope, chart in top.scopes() for alias in chart.missing]
        borrowing = rest.borrowing(top)
        for route, value in keys.placement_values(self._values):
            is_open = "global" in route or any(route[: len(s)] == s for s in (*unseen, *borrowing))
            if is_open or not keys.says_something(value):
                continue
            if at := self._unreached(route, self._readers.views(top, route)):
                is_outside = route[:1] not in dependencies
                inner = tuple(str(r[0]) for r in dependencies if is_outside and len(r) == 1)
                key = keys.dotted(route)
                yield UnreadValue(at, title_of(top), True, (), key, dependencies=inner)

    def _unreached(self, route: Route, code: Iterable[tuple[References, Route]]) -> Field | None:
        """Where the value is written, if no code that we have could read it."""
        source = self._values.at(route).source.trace()
        views = [(self._strings, route[start:]) for start in range(len(route))]
        at = source.field
        if any(refs.name(inner) or refs.reach(inner) for refs, inner in (*views, *code)):
            return None
        if isinstance(source, Inherited) or download_of(at.span.path) or is_anchor(at):
            return None
        is_packed = at.span.path.endswith(".tgz")
        return at if not is_packed and is_switched_on(self._top, self._values, route) else None
