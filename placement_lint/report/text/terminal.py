"""Lines for a terminal or a log, in plain ANSI colours: `rich` would slow every start."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from placement_lint.report.escaping import inert, printable


class Style(StrEnum):
    BOLD = "1"
    DIM = "2"
    RED = "1;31"
    GREEN = "1;32"
    YELLOW = "1;33"
    BLUE = "1;34"
    CYAN = "1;36"

    def on(self, text: str) -> "Styled":
        return Styled(text, self)


class Styled(NamedTuple):
    text: str
    style: Style


@dataclass(slots=True)
class Screen:
    """Collects lines. All that is written is escaped here, so that no caller can forget to."""

    color: bool = False
    _lines: list[str] = field(default_factory=list)

    def write(self, *pieces: str | Styled) -> None:
        self._lines.append("".join(map(self._paint, pieces)).rstrip(" "))

    def gap(self) -> None:
        """A blank line, unless it would be the first or follow another."""
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def __str__(self) -> str:
        text = inert("\n".join(self._lines).rstrip("\n"))
        return text and f"{text}\n"

    def _paint(self, piece: str | Styled) -> str:
        if isinstance(piece, str):
            return printable(piece)
        text = printable(piece.text)
        return f"\x1b[{piece.style}m{text}\x1b[0m" if self.color and text else text
