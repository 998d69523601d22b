"""The source lines that reports quote."""

import re
from dataclasses import replace

from placement_lint.model.document import Field
from placement_lint.model.finding import Location, SourceLine
from placement_lint.model.tree import Span
from placement_lint.sources.snapshot import Snapshot

_MOST_LINES = 8
_WIDTH = 140
_DEEPEST_INDENT = 40
_PRIVATE = re.compile(r'":|\b(?:kind|env|data):|(?i:secret|passw|token)')
"""Signs that a line goes on beyond placement: JSON, a whole object in flow style, a credential."""


class Excerpts:
    """Quotes a span's own lines and no neighbours, since those may hold secrets."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lines: dict[str, list[str]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self._snapshot.text(path).split("\n")
        return self._lines[path]

    def locate(self, field: Field, message: str = "") -> Location:
        """Where a field of a source file is, with its lines if they may be shown."""
        place = unquoted(field, message)
        return replace(place, lines=self.quote(place.span)) if field.document.quotable else place

    def in_context(self, location: Location) -> Location:
        """With the lines around it, since the cause of a syntax error is seldom on its own."""
        if len(location.lines) != 1:
            return location
        from placement_lint.sources.surroundings import surroundings

        shown = surroundings(location.path, self.lines(location.path), location.line)
        own = self.lines(location.path)[location.line - 1].rstrip()
        line = _cut(location.line, own, location.span, shown.pop(location.line) != own)
        around = tuple(SourceLine(number, text, 0, 0) for number, text in shown.items())
        return replace(location, lines=(line,), around=around)

    def quote(self, span: Span) -> tuple[SourceLine, ...]:
        if span[1:3] == span[3:5]:
            return ()
        last = min(span.end_line, span.line + _MOST_LINES - 1)
        texts = self.lines(span.path)[span.line - 1 : last]
        is_private = ".tfvars" in span.path
        return tuple(_cut(n, text, span, is_private) for n, text in enumerate(texts, span.line))


def unquoted(field: Field, message: str = "") -> Location:
    return Location(*(field.span if field.document.quotable else field.head), message)


def _cut(number: int, text: str, span: Span, is_private: bool = False) -> SourceLine:
    """The line, less whatever else shares it with the span if that is long or may hold secrets."""
    length = len(text) - text.endswith("\r")
    end = min(span.end_column - 1, length) if number == span.end_line else length
    start = span.column - 1 if number == span.line else len(text) - len(text.lstrip())
    start = min(start, end)
    if length <= _WIDTH and not is_private and not _PRIVATE.search(text[:start] + text[end:]):
        return SourceLine(number, text[:length], start, end)
    lead = text[:start] if start < _DEEPEST_INDENT and not text[:start].strip(" \t-") else "… "
    marked = text[start : min(end, start + _WIDTH)]
    tail = " …" if start + len(marked) < length else ""
    return SourceLine(number, lead + marked + tail, len(lead), len(lead) + len(marked))
