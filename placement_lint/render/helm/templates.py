"""Finds the lines of a chart's templates that wrote a rendered field."""

from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.tree import Node
from placement_lint.render.helm.chart import Chart
from placement_lint.render.helm.outline import ITEM, Line, Outline
from placement_lint.render.merging import Route

_DEEPEST_COMPARISON = 8
_outline_of = lru_cache(maxsize=1024)(Outline)
"""The releases of one chart share its outlines."""


class Written(NamedTuple):
    """The deepest `lines` on the way to a field, and the depth of the ancestor that they wrote.

    There are several when branches of the template fit equally well.
    """

    lines: list[Line]
    depth: int


class Templates:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self.outline = cache(self._outline)
        self.below = cache(self._below)
        self._writers: dict[tuple[Outline, Node, Route], Written] = {}

    def _outline(self, chart: Chart, name: str) -> Outline:
        return _outline_of(chart.files[name].path, chart.templates[name])

    @cached_property
    def _definitions(self) -> dict[str, Line]:
        """Named templates are shared by all of a release's charts, and a parent's win."""
        return {
            defined: line
            for _, chart in reversed(list(self._chart.scopes()))
            for name, text in chart.templates.items()
            if "define" in text
            for defined, line in self.outline(chart, name).definitions.items()
        }

    def _below(self, line: Line) -> list[Line]:
        """A line's children, with those of the named templates that it includes."""
        found, seen = [line, *line.children], set()
        for candidate in found:
            for name in candidate.included if candidate is line or not candidate.key else ():
                if name in self._definitions and name not in seen:
                    seen.add(name)
                    found += self._definitions[name].children
        return found[1:]

    def writer(self, outline: Outline, field: Field) -> Written:
        key = (outline, field.document.root, field.route)
        if key not in self._writers:
            self._writers[key] = self._descend(outline, field)
        return self._writers[key]

    def _descend(self, outline: Outline, field: Field) -> Written:
        if field.parent is None:
            return Written(self._fittest(outline.documents, field), 0)
        lines, depth = above = self.writer(outline, field.parent)
        if depth < len(field.parent.route):
            return above
        candidates = [found for line in lines for found in self._candidates(line, field)]
        fitting = self._fittest(candidates, field)
        return Written(fitting, depth + 1) if fitting else above

    def _candidates(self, line: Line, field: Field) -> list[Line]:
        below = self.below(line)
        if isinstance(field.name, str):
            return [child for child in below if child.key == field.name]
        items = [child for child in below if child.key == ITEM]
        # Where code prints items too, one that is written out must fit without a flaw.
        if any(not child.key and not child.included for child in below):
            return [item for item in items if self._fit(item, field)[1] == 0]
        return items

    def _fittest(self, lines: list[Line], field: Field) -> list[Line]:
        if len(lines) == 1 and lines[0].literal is None:
            return lines
        fits = {line: self._fit(line, field) for line in lines}
        scores = {
            line: hits - 2 * flaws
            for line, (hits, flaws) in fits.items()
            if not (field and flaws and line.literal is not None)
        }
        best = max(scores.values(), default=0)
        return [line for line, score in scores.items() if score == best]

    def _fit(self, line: Line, field: Field, depth: int = 0) -> tuple[int, int]:
        """How much of what the line writes out is in the field, and how much is at odds with it."""
        if line.literal is not None:
            return (2, 0) if line.literal == field.raw or not field else (0, 1)
        below = self.below(line) if depth < _DEEPEST_COMPARISON else []
        hits = 0
        flaws = sum(
            child.context == line.context and field[child.key].key is None
            for child in line.children
            if child.key not in ("", ITEM)
        )
        for part in field.children()[:50]:
            key = ITEM if isinstance(part.name, int) else part.name
            fits = [self._fit(child, part, depth + 1) for child in below if child.key == key]
            if fits:
                hit, flaw = max(fits, key=lambda fit: fit[0] - 2 * fit[1])
                hits, flaws = hits + hit + 1, flaws + flaw
        return hits, flaws
