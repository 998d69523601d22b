"""Finds the values entry, or else the template line, behind a field of a rendered chart.

Helm names only the template. Its outline leads to the code that printed the field, and a value is
credited when that code names it and it equals what was printed.
"""

from typing import NamedTuple

from placement_lint.model.document import Field, Inherited, Trace
from placement_lint.model.paths import download_of
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import Line
from placement_lint.render.helm.printing import Code, ValueIndex
from placement_lint.render.helm.templates import Templates
from placement_lint.render.helm.trials import Trials
from placement_lint.render.helm.uses import Uses, printed_at
from placement_lint.render.merging import Layered, Route
from placement_lint.render.tracing import Found, LayeredOrigin, Site, lineage, locate

_NEAR_STEPS = 3


class Template(NamedTuple):
    """`scope` is the route to its chart's values."""

    scope: Route
    chart: Chart
    name: str


class HelmOrigin(LayeredOrigin):
    """One run of helm. `values` are the `given` ones over the chart's, and `texts` what it printed.

    A rendered document's `path` is a key of `sources`. `uses` are known for others' charts only.
    """

    def __init__(
        self,
        site: Site,
        chart: Chart,
        given: Layered,
        values: Layered,
        trials: Trials,
        texts: list[str],
        uses: Uses,
    ) -> None:
        super().__init__(site)
        self.chart = chart
        self.given = given
        self.values = values
        self.trials = trials
        self.texts = texts
        self.uses = uses
        self.sources: dict[str, Template] = {}
        self._templates = Templates(chart)
        self._index = ValueIndex(values)
        self._given_index = ValueIndex(given)

    @property
    def title(self) -> str:
        return title_of(self.chart)

    def in_repository(self, at: Field) -> Trace:
        """A place inside an archive cannot be shown, so the dependency's entry stands for it."""
        found = super().in_repository(at)
        if not found.field.span.path.endswith(".tgz"):
            return found
        entries = (
            entry
            for _, chart in self.chart.scopes()
            for used, entry in chart.dependencies.values()
            if found.field.span.path in used.paths and not chart.packed
        )
        return Inherited(list(entries)[-1])

    def key_of(self, field: Field) -> Route:
        """The key of the values that a field came from; empty if it is a template's own."""
        value, sure = self.find(field)
        found = (route for route, own in self.values.walk() if own.source.node is value.source.node)
        return next(found, ()) if sure and value.source.node else ()

    def find(self, field: Field) -> Found:
        template = self.sources.get(field.document.path)
        if template is None:
            return Found(Layered(self.chart.metadata["name"]), False)
        if found := self._marked(field):
            return found
        outline = self._templates.outline(template.chart, template.name)
        lines, depth = self._templates.writer(outline, field)
        exact = depth == len(field.route)
        written_out = exact and all(self._is_written_out(line, field) for line in lines)
        if not written_out and (found := self._among_values(field, lines, depth, template)):
            return found
        is_others = template.chart.is_others
        if is_others and not written_out and (found := self._given(field)):
            return found
        line, certain = lines[0], len(lines) == 1
        printers = [child for child in line.children if not child.key]
        if exact or not lineage(field)[depth + 1] or line.value:
            return Found(Layered(_place(line)), certain and bool(line.key or line.children))
        if len(printers) == 1:
            return Found(Layered(printers[0].place()), certain and not printers[0].included)
        return Found(Layered(_place(line)), False)

    def _marked(self, field: Field) -> Found | None:
        """The value that a rendering with marks has shown to fill the field."""
        for start, piece in enumerate(lineage(field) if self.uses.feeding else ()):
            for route in self.uses.feeding.get(printed_at(piece), ()):
                if (found := locate(self.values.at(route), field, start)).sure:
                    return found
        return None

    def _given(self, field: Field) -> Found | None:
        """The one given value of that name and content. A library's code does not lead to it."""
        steps = lineage(field)
        for start in range(max(len(steps) - _NEAR_STEPS, 1), len(steps)):
            piece = steps[start]
            if isinstance(piece.name, str) and piece.data and piece.name not in ("kind", "name"):
                code = Code(f'"{piece.name}"', "", "", ())
                if (best := self._given_index.printed_as(piece, code, False)) and best.sure:
                    return locate(best.value, field, start)
        return None

    def _is_written_out(self, line: Line, field: Field) -> bool:
        keys = any(child.key for child in self._templates.below(line))
        return bool(field) and (keys or not (line.code or line.children))

    def _among_values(
        self, field: Field, lines: list[Line], depth: int, template: Template
    ) -> Found | None:
        """Tries the largest piece first: a whole list, then one item of it, then one scalar."""
        printers = [
            printer
            for line in lines
            for printer in (line, *self._templates.below(line))
            if printer.code and (printer is line or not printer.key)
        ]
        around = " ".join(code for line in (*lines, *printers) for code in line.context)
        printing = " ".join(line.code for line in printers)
        code = Code(printing, around, template.chart.templates[template.name], template.scope)
        steps = lineage(field)
        for start in range(max(depth, 1), len(steps)) if printers else ():
            piece, is_inner = steps[start], start > depth
            if is_inner and not (piece.raw or piece.children()):
                break
            if best := self._index.printed_as(piece, code, is_inner):
                found = locate(best.value, field, start)
                return Found(found.value, found.sure and best.sure)
        return None


def title_of(chart: Chart) -> str:
    """The chart as messages name it: by its folder, if that is the user's."""
    is_remote = download_of(chart.folder)
    return f"{chart.name} {chart.metadata['version'].raw}" if is_remote else chart.folder


def _place(line: Line) -> Field:
    """A document has no line of its own, and is known by its first."""
    return (line.children[0] if not line.text and line.children else line).place()
