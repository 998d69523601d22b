"""Placement values that are set for a chart, and that do not reach what it renders as meant."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from placement_lint.model.document import Field, Inherited, Origin
from placement_lint.model.inputs import UnreadValue
from placement_lint.model.paths import download_of
from placement_lint.model.tree import Span
from placement_lint.render.helm import foresight, keys
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.keys import References
from placement_lint.render.helm.leftovers import is_leftover
from placement_lint.render.helm.origin import HelmOrigin, title_of
from placement_lint.render.helm.readers import Readers, in_strings, is_anchor, is_switched_on
from placement_lint.render.helm.release import Release
from placement_lint.render.helm.shapes import Mistyped, mistyped
from placement_lint.render.helm.trials import with_decoded
from placement_lint.render.merging import Layered, Route

_WORD = re.compile(r"[\w./-]+")


@dataclass
class _Suspect:
    """`is_named` if template code may ask for it, which then does so under some condition."""

    at: Field
    origin: HelmOrigin
    route: Route
    is_named: bool
    is_on: bool
    renderings: list[str] = field(default_factory=list)

    @property
    def gravity(self) -> tuple[bool, bool]:
        return self.is_on, not self.is_named


class _Output:
    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    @cached_property
    def _text(self) -> str:
        return "\n".join(with_decoded(self._texts))

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._text))

    def shows(self, value: Layered) -> bool:
        """Whether it has all the strings of some part of the value, in whatever form."""

        def strings(part: Layered) -> list[str]:
            leaves = (part, *(inner for _, inner in part.walk()))
            return [text for leaf in leaves if leaf and (text := leaf.source.text)]

        parts = filter(None, (*value.items(), *value.entries().values()))
        return any(all(s in self._words or s in self._text for s in strings(p)) for p in parts)


class UnreadValues:
    """A value is unread only if it is so in every rendering that it is set for."""

    def __init__(self) -> None:
        self._suspects: dict[Span, _Suspect] = {}
        self._read: set[Span] = set()
        self._certain: dict[Span, UnreadValue] = {}
        self._foreseen: dict[Span, UnreadValue] = {}
        self._readers = Readers()
        self._read_keys = cache(_read_keys)

    def found(self) -> list[UnreadValue]:
        seen = {
            span: self._value(s) for span, s in self._suspects.items() if span not in self._read
        }
        foreseen = {span: one for span, one in self._foreseen.items() if span not in self._read}
        return [*(foreseen | seen | self._certain).values()]

    def foresee(self, release: Release) -> None:
        """Take note of what is known of the charts that it lacks."""
        for value in foresight.in_release(release, self._readers):
            self._foreseen.setdefault(value.at.span, value)

    def foresee_loose(self, values: Field, charts: list[Chart]) -> None:
        """For a values file that nothing is known to deploy."""
        for value in foresight.in_loose_file(values, charts, self._readers):
            self._foreseen.setdefault(value.at.span, value)

    def note(self, releases: list[Origin], is_whole: bool) -> None:
        """Unless `is_whole`, values that we cannot read may switch on what is off."""
        for origin in releases:
            if isinstance(origin, HelmOrigin):
                self._note(origin, is_whole)

    def pass_over(self, release: Release, is_whole: bool) -> None:
        """Releases may share a file, and the chart that was not rendered may be the reader."""
        values = release.values.merged
        slips = {value.at.span for value in foresight.in_release(release, self._readers)}
        spans = (value.source.trace().field.span for _, value in keys.placement_values(values))
        self._read.update(span for span in spans if span not in slips)
        for one in release.refused if is_whole else ():
            source = values.at(one.route).source.trace()
            if release.chart and not isinstance(source, Inherited):
                self._mistyped(source.field, title_of(release.chart), release.site.label, one)

    def _mistyped(self, at: Field, chart: str, label: str, value: Mistyped) -> None:
        found = UnreadValue(
            at, chart, True, (label,), keys.dotted(value.route), effect=value.effect
        )
        self._certain.setdefault(at.span, found)

    def _note(self, origin: HelmOrigin, is_whole: bool) -> None:
        chart, values, output = origin.chart, origin.values, _Output(origin.texts)
        # The defaults of a download are many and never at fault, unlike a local subchart's.
        has_own = any(route and not download_of(part.folder) for route, part in chart.scopes())
        keyed = keys.placement_values(values if has_own else origin.given)
        candidates = [(route, value) for route, value in keyed if keys.says_something(value)]
        in_values = in_strings(values) if candidates else References()
        imports = any(entry["import-values"] for _, c in chart.scopes() for entry in c.declared)
        for route, value in candidates:
            use = origin.uses.by_key.get(route)
            source = origin.in_repository((origin.given.at(route) if use else value).source)
            if isinstance(source, Inherited):
                continue
            if wrong := mistyped(origin, route, origin.given.at(route)):
                self._mistyped(source.field, origin.title, origin.label, wrong)
            at, views = source.field, [(in_values, route), *self._readers.views(chart, route)]
            is_named = any(references.name(inner) for references, inner in views)
            is_reached = is_named or imports or any(refs.reach(inner) for refs, inner in views)
            is_read = use != "unread" if use else is_reached and output.shows(value)
            if is_read or is_anchor(at):
                self._read.add(at.span)
                continue
            if use and is_named and not any(refs.spell_out(inner) for refs, inner in views):
                is_named = _is_documented(chart, route)
            suspect = _Suspect(at, origin, route, is_named, is_switched_on(chart, values, route))
            if not (is_whole or all(suspect.gravity)):
                self._read.add(at.span)
            known = self._suspects.setdefault(at.span, suspect)
            suspect.renderings = [*known.renderings, origin.label]
            known.renderings = suspect.renderings
            self._suspects[at.span] = max(known, suspect, key=lambda one: one.gravity)

    def _value(self, suspect: _Suspect) -> UnreadValue:
        origin, route = suspect.origin, suspect.route
        is_on = all(suspect.gravity)
        read = self._read_keys(origin, keys.field_of(route[-1]) or "") if is_on else []
        return UnreadValue(
            suspect.at,
            origin.title,
            is_on,
            tuple(dict.fromkeys(suspect.renderings)),
            keys.dotted(route),
            tuple(map(keys.dotted, _nearest(route, read))),
            is_leftover=is_on and is_leftover(origin, route),
        )


def _read_keys(origin: HelmOrigin, name: str) -> list[Route]:
    """The keys that are proven to reach the output. A shared one may yield to all the others."""
    likely = keys.likely_keys(origin.chart, origin.values, name)
    shared, own = ([r for r in likely if keys.is_shared(r) is wanted] for wanted in (True, False))
    return [*origin.trials.readers(shared), *origin.trials.readers(own)]


def _nearest(route: Route, read: list[Route]) -> list[Route]:
    """The key that was meant; failing that, all that could have been."""
    read = [other for other in read if other != route]
    likeness = {other: keys.likeness(route, other) for other in read}
    if (best := max(likeness.values(), default=0)) > 0:
        return [other for other in read if likeness[other] == best]
    return sorted(filter(keys.is_shared, read), key=len)[:1] or read


def _is_documented(top: Chart, route: Route) -> bool:
    """Whether the defaults have the key, or another placement key beside it.

    Those of a wrapper do not count for somebody else's chart: they are what is being judged.
    """
    scope, chart = top.other_at(route)
    holder = chart.defaults.at(route[len(scope) : -1])
    is_spelled_right = keys.field_of(route[-1]) == route[-1]
    names = holder.entries()
    return route[-1] in names or (is_spelled_right and any(map(keys.field_of, names)))
