"""Source lines as reports show them."""

import unicodedata
from typing import NamedTuple

from placement_lint.model.finding import Location, SourceLine
from placement_lint.report.escaping import printable, without_inline_commands

_TAB = "    "


class Quote(NamedTuple):
    """A printable line in three parts, of which the span is the middle one."""

    number: int
    before: str
    marked: str
    after: str


def quotes(location: Location) -> list[Quote]:
    return [_quote(line) for line in location.lines]


def above(location: Location) -> list[Quote]:
    return [_quote(line) for line in location.around if line.number < location.line]


def below(location: Location) -> list[Quote]:
    return [_quote(line) for line in location.around if line.number > location.line]


def in_context(location: Location) -> list[Quote]:
    return [*above(location), *quotes(location), *below(location)]


def is_cut_short(location: Location) -> bool:
    """Whether the span goes on below its quoted lines."""
    last_line = location.end_line - (location.end_column == 1)
    return bool(location.lines) and location.lines[-1].number < last_line


def cells(text: str) -> int:
    """The columns that printable text takes up on a terminal."""
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1


def _quote(line: SourceLine) -> Quote:
    # Escapes change lengths, so each bound is found again by escaping all that comes before it.
    text = _shown(line.text)
    start, end = (len(_shown(line.text[:bound])) for bound in (line.start, line.end))
    return Quote(line.number, text[:start], text[start:end], text[end:])


def _shown(text: str) -> str:
    return without_inline_commands(printable(text.replace("\t", _TAB)))
