"""A file's characters, addressed by offset, and the splices that change them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

_MARGIN = re.compile(r"[ \t]*")
# A key with nothing after it, and the start of the next line that is not a comment.
_NESTING = re.compile(
    r"^(?P<outer>[ -]*+)[^\s#][^\n#]*:(?:[ \t\r]*+(?:#.*+)?\n)++"
    r"(?=(?P<inner> *+)(?P<dash>- ++)?)",
    re.M,
)


class UncleanError(Exception):
    """The edit would change more than it is meant to, or its place is not certain."""


def require(condition: object) -> None:
    if not condition:
        raise UncleanError


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""

    def bounds(self) -> tuple[int, int]:
        return self.start, self.end


class Indentation(NamedTuple):
    """How far a mapping and a list stand in from their key, and a dash with its spaces."""

    of_mapping: int
    of_list: int
    dash: str


def indented(lines: Iterable[str], margin: str) -> list[str]:
    return [margin + line if line else line for line in lines]


class Text:
    """`chars` always ends with a line end, so that the last line is no special case."""

    def __init__(self, text: str) -> None:
        self.terminated = text.endswith("\n")
        usual_end = "\r\n" if text.rpartition("\n")[0].endswith("\r") else "\n"
        self.chars = text if self.terminated else text + usual_end
        self._starts = [0, *(match.end() for match in re.finditer("\n", self.chars))]

    def offset(self, line: int, column: int) -> int:
        """Lines and columns start at 1, as in a span."""
        require(line <= len(self._starts))
        return self._starts[line - 1] + column - 1

    def line_start(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]

    def next_line(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset)]

    def newline(self, offset: int) -> str:
        """The line end of the line at `offset`."""
        return "\r\n" if self.chars.endswith("\r\n", 0, self.next_line(offset)) else "\n"

    def column(self, offset: int) -> int:
        """The number of characters before `offset` on its line."""
        return offset - self.line_start(offset)

    def matched(self, pattern: re.Pattern[str], offset: int) -> str:
        match = pattern.match(self.chars, offset)
        return match[0] if match else ""

    def margin(self, offset: int) -> str:
        """The white space that starts the line at `offset`."""
        return self.matched(_MARGIN, self.line_start(offset))

    def begins_line(self, offset: int) -> bool:
        return len(self.margin(offset)) == self.column(offset)

    def on_one_line(self, start: int, end: int) -> bool:
        return end < self.next_line(start)

    def lines(self, start: int, end: int, margin: int) -> list[str]:
        """The lines of a stretch, each less up to `margin` characters of white space."""
        lines = self.chars[start:end].splitlines()
        return [line[:margin].lstrip() + line[margin:] for line in lines]

    def indentation(self, start: int, end: int) -> Indentation:
        """What is most usual in a stretch; for what that does not show, in the whole file."""
        mappings, lists = self._nestings(start, end)
        mappings, lists = mappings or self._all_nestings[0], lists or self._all_nestings[1]
        step = mappings.most_common(1)[0][0] if mappings else 2
        return Indentation(step, *(lists.most_common(1)[0][0] if lists else (step, "- ")))

    @cached_property
    def _all_nestings(self) -> tuple[Counter[int], Counter[tuple[int, str]]]:
        return self._nestings(0, len(self.chars))

    def _nestings(self, start: int, end: int) -> tuple[Counter[int], Counter[tuple[int, str]]]:
        mappings: Counter[int] = Counter()
        lists: Counter[tuple[int, str]] = Counter()
        for match in _NESTING.finditer(self.chars, start, end):
            step = len(match["inner"]) - len(match["outer"])
            if match["dash"] and step >= 0:
                lists[step, match["dash"]] += 1
            elif step > 0:
                mappings[step] += 1
        return mappings, lists

    def whole_lines(self, start: int, end: int, lines: list[str], margin: str) -> Splice:
        """Put lines between two line starts. They end as the line before `end` does."""
        newline = self.newline(end - 1)
        return Splice(start, end, "".join(line + newline for line in indented(lines, margin)))

    def in_line(self, start: int, end: int, lines: list[str], margin: str) -> Splice:
        """Put lines where the first goes on from what is before it, and the last is left open."""
        first, *rest = lines
        return Splice(start, end, self.newline(start).join([first, *indented(rest, margin)]))

    def spliced(self, ordered: list[Splice]) -> str:
        parts, done = [], 0
        for start, end, text in ordered:
            parts += [self.chars[done:start], text]
            done = end
        result = "".join(parts) + self.chars[done:]
        return result if self.terminated else result.removesuffix("\n").removesuffix("\r")
