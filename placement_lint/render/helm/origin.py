"""Finds the values entry, or else the template line, behind a field of a rendered chart.

Helm names only the template. Its outline leads to the code that printed the field, and a value is
credited when that code names it and it equals what was printed.
"""

from typing import NamedTuple

from placement_lint.model.document import Field, Trace
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import Line
from placement_lint.render.helm.printing import Code, ValueIndex
from placement_lint.render.helm.templates import Templates
from placement_lint.render.merging import Layered, Route
from placement_lint.render.tracing import Found, LayeredOrigin, Site, lineage, locate


class Template(NamedTuple):
    """`scope` is the route to its chart's values."""

    scope: Route
    chart: Chart
    name: str


class HelmOrigin(LayeredOrigin):
    """A rendered document's `path` is a key of `sources`."""

    def __init__(self, site: Site, chart: Chart, values: Layered) -> None:
        super().__init__(site)
        self._chart = chart
        self._templates = Templates(chart)
        self._values = ValueIndex(values)
        self.sources: dict[str, Template] = {}

    def trace(self, field: Field) -> Trace:
        """A place inside an archive cannot be shown, so the dependency's entry stands for it."""
        found = super().trace(field)
        if not found.field.span.path.endswith(".tgz"):
            return found
        entries = (
            at
            for _, chart in self._chart.scopes()
            for used, at in chart.dependencies.values()
            if found.field.span.path in used.paths and not chart.packed
        )
        return Trace(list(entries)[-1], False)

    def replaced(self, field: Field) -> tuple[Field, ...]:
        return tuple(at for at in super().replaced(field) if not at.span.path.endswith(".tgz"))

    def find(self, field: Field) -> Found:
        template = self.sources.get(field.document.path)
        if template is None:
            return Found(Layered(self._chart.metadata["name"]), False)
        outline = self._templates.outline(template.chart, template.name)
        lines, depth = self._templates.writer(outline, field)
        exact = depth == len(field.route)
        written_out = exact and all(self._is_written_out(line, field) for line in lines)
        if not written_out and (found := self._among_values(field, lines, depth, template)):
            return found
        line, certain = lines[0], len(lines) == 1
        printers = [child for child in line.children if not child.key]
        if exact or not lineage(field)[depth + 1] or line.value:
            return Found(Layered(_place(line)), certain and bool(line.key or line.children))
        if len(printers) == 1:
            return Found(Layered(printers[0].place()), certain and not printers[0].included)
        return Found(Layered(_place(line)), False)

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
            if best := self._values.printed_as(piece, code, is_inner):
                found = locate(best.value, field, start)
                return Found(found.value, found.sure and best.sure)
        return None


def _place(line: Line) -> Field:
    """A document has no line of its own, and is known by its first."""
    return (line.children[0] if not line.text and line.children else line).place()
