"""Finds the values entry, or else the template line, behind a field of a rendered chart.

Helm names only the template. Its outline leads to the code that printed the field, and a value is
credited when that code names it and it equals what was printed.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.document import Field, Trace
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import ACTION, Line
from placement_lint.render.helm.templates import Templates
from placement_lint.render.layers import Layered, Route
from placement_lint.render.tracing import Found, LayeredOrigin, Site, agrees, lineage, locate
from placement_lint.sources.documents import embedded_documents

_WORD = re.compile(r'\.(\w+)|"([\w.-]+)"')


class Template(NamedTuple):
    """`scope` is the route to its chart's values."""

    scope: Route
    chart: Chart
    name: str


class _Code(NamedTuple):
    """The code that printed something, the blocks around it, and its whole template."""

    printing: str
    around: str
    template: Template


class HelmOrigin(LayeredOrigin):
    """A rendered document's `path` is a key of `sources`."""

    def __init__(self, site: Site, chart: Chart, templates: Templates, values: Layered) -> None:
        super().__init__(site)
        self._chart = chart
        self._templates = templates
        self._values = values
        self.sources: dict[str, Template] = {}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[Route, Layered]]]:
        index: dict[str, list[tuple[Route, Layered]]] = {}
        for route, value in self._values.walk():
            index.setdefault(str(route[-1]), []).append((route, value))
        return index

    def trace(self, field: Field) -> Trace:
        """A place inside an archive cannot be shown, so the dependency's entry stands for it."""
        found = super().trace(field)
        if not found.field.span.path.endswith(".tgz"):
            return found
        entries = (
            at
            for _, chart in self._chart.scopes()
            for used, at in chart.dependencies.values()
            if found.field.span.path in used.paths and not chart.files["Chart.yaml"].packed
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
        code = _Code(" ".join(line.code for line in printers), around, template)
        steps = lineage(field)
        for start in range(max(depth, 1), len(steps)) if printers else ():
            piece = steps[start]
            if not piece and start > depth:
                break
            ranked = sorted(self._equals(piece, code), key=lambda pair: pair[0], reverse=True)
            if ranked:
                rank, value = ranked[0]
                rivals = {other.source.span for score, other in ranked if score == rank}
                found = locate(value, field, start)
                return Found(found.value, found.sure and len(rivals) == 1)
        return None

    def _equals(self, piece: Field, code: _Code) -> Iterator[tuple[tuple[int, ...], Layered]]:
        """The values that the code may have printed as `piece`, each with how likely that is."""
        named = _words(f"{code.printing} {code.around}")
        holder = piece.parent if piece.parent is not None else piece
        # Code can reach a value through a variable, so a collection's own name counts too.
        guessed = {str(at.name) for at in (piece, holder) if at.children()}
        for name in sorted(named | guessed):
            for route, value in self._by_name.get(name, ()):
                if not _is_visible(route, code.template.scope):
                    continue
                whole = name in named or (name == piece.name and bool(piece.children()))
                for candidate in _pieces(value, piece, whole):
                    is_templated = not candidate.is_mapping and candidate.source.unknown
                    if _prints_as(candidate, piece) and (name in named or not is_templated):
                        yield _rank(route, code, piece, is_templated), candidate


def _place(line: Line) -> Field:
    """A document has no line of its own, and is known by its first."""
    return (line.children[0] if not line.text and line.children else line).place()


def _words(code: str) -> set[str]:
    return {word for pair in _WORD.findall(code) for part in pair for word in part.split(".")}


def _is_visible(route: Route, scope: Route) -> bool:
    return route[: len(scope)] == scope or "global" in route


def _pieces(value: Layered, piece: Field, whole: bool) -> Iterator[Layered]:
    """The parts of a value that could stand where `piece` does."""
    if whole:
        if piece.children() and (documents := embedded_documents(value.source)):
            yield Layered(documents[0].top)
        yield value
    if isinstance(piece.name, int):
        yield from value.items()
    elif value[piece.name]:
        yield value[piece.name]


def _prints_as(value: Layered, piece: Field) -> bool:
    """A template leaves out an empty list or mapping as it does a missing one."""
    is_empty = (value.is_list or value.is_mapping) and not (value.items() or value.entries())
    return (not piece and (is_empty or not value)) or (bool(piece) and agrees(piece, value))


def _rank(route: Route, code: _Code, piece: Field, is_templated: bool) -> tuple[int, ...]:
    scope, chart, name = code.template
    inner = route[route.index("global") :] if "global" in route else route[len(scope) :]
    keys = [step for step in inner if isinstance(step, str)]
    reference = re.compile(rf"\.Values\.{re.escape('.'.join(keys))}(?![\w.])")
    nearby = _words(f"{code.printing} {code.around}")
    text = chart.templates[name]
    in_template = _words(" ".join(ACTION.findall(text)))
    return (
        not is_templated,
        bool(reference.search(code.printing)),
        bool(reference.search(code.around)),
        all(key in nearby for key in keys),
        all(key in in_template for key in keys),
        sum(key.lower() in piece.document.name for key in keys[:-1]),
        sum(key in nearby for key in keys),
        "global" not in route,
        -len(route),
    )
