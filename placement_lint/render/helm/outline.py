"""The shape of a template: the keys that it writes itself, and the code that stands by them.

Nothing is evaluated. Both branches of an `if` are there, and the output decides between them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from placement_lint.model.document import Field
from placement_lint.model.tree import Span
from placement_lint.sources.documents import place

ITEM = "-"
ACTION = re.compile(r"\{\{-?\s*((?:[^{}]|\{(?!\{)|\}(?!\}))*+)\}\}")

_WORD = re.compile(r'\.(\w+)|"([\w.-]+)"')
_KEY = re.compile(r"""(["']?)([\w./-]+)\1 *:(?: +(.*)|(?=\{\{)(.*)|$)""")
_CONTROL = re.compile(r"(?:if|else|end|with|range|define|break|continue|fail)\b|/\*|\$\w+ *:?=")
_OPENER = re.compile(r"(?:if|with|range|define|block)\b")
_INDENT = re.compile(r"\bn?indent +(\d{1,3})")
_NAMED = re.compile(r'\b(?:include|template|define) +"([^"]+)"')


@lru_cache(maxsize=4096)
def words(code: str) -> frozenset[str]:
    """The keys that code may name: `.key`, or `"key"` for `index` and its like."""
    return frozenset(
        w for pair in _WORD.findall(code) for part in pair for w in part.split(".") if w
    )


@dataclass(eq=False)
class Line:
    """A key, a list item or, with no `key`, code that prints something.

    `code` is what stands on it, and `context` the blocks and variables that it lies within.
    """

    span: Span
    text: str
    indent: int
    key: str = ""
    value: str = ""
    code: str = ""
    context: tuple[str, ...] = ()
    children: list[Line] = field(default_factory=list)

    @property
    def literal(self) -> str | None:
        """The scalar that it writes out, if it does."""
        value = self.value.partition(" #")[0].strip()
        is_plain = value and not self.code and not value.startswith(("|", ">", "[", "{", "#", "&"))
        return value.strip("\"'") if is_plain else None

    @property
    def included(self) -> list[str]:
        return _NAMED.findall(self.code)

    def place(self) -> Field:
        """The line, and those below it that belong to it."""
        last = self
        while last.children:
            last = last.children[-1]
        return place(Span(*self.span[:3], *last.span[3:]), self.text)


class Outline:
    """`documents` and `definitions` are lines with no text of their own."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self.documents = [self._root(1)]
        self.definitions: dict[str, Line] = {}
        self._open = [self.documents[0]]
        self._blocks: list[tuple[str, list[Line] | None]] = []
        # An action that spans lines is moved to its first one, and the others are left blank.
        text = ACTION.sub(lambda m: m[0].replace("\n", " ") + "\n" * m[0].count("\n"), text)
        for number, line in enumerate(text.split("\n"), 1):
            self._read(number, line.rstrip())

    def _root(self, number: int) -> Line:
        return Line(Span(self._path, number, 1, number, 1), "", -1)

    def _read(self, number: int, line: str) -> None:
        column = len(line) - len(line.lstrip())
        actions = [code.rstrip("- ") for code in ACTION.findall(line)]
        printing = " ".join(code for code in actions if not _CONTROL.match(code))
        bare = ACTION.sub(lambda m: "" if _CONTROL.match(m[1]) else m[0], line).strip()
        span = Span(self._path, number, column + 1, number, len(line) + 1)
        for code in actions:
            self._enter(number, code)
        context = tuple(code for code, _ in self._blocks)
        if bare.startswith("---") and self._open[0] in self.documents[-1:]:
            self.documents.append(self._root(number))
            self._open = [self.documents[-1]]
        elif bare and not bare.startswith("#"):
            self._write(Line(span, line.strip(), column, code=printing, context=context), bare)
        for _ in range(actions.count("end")):
            self._leave()

    def _enter(self, number: int, code: str) -> None:
        if code.startswith("define") and (name := _NAMED.match(code)):
            self._blocks.append(("", self._open))
            self._open = [self.definitions.setdefault(name[1], self._root(number))]
        elif _OPENER.match(code):
            self._blocks.append((code, None))
        elif code.startswith("else") and self._blocks:
            self._blocks[-1] = (code, self._blocks[-1][1])

    def _leave(self) -> None:
        if self._blocks and (outer := self._blocks.pop()[1]):
            self._open = outer

    def _write(self, line: Line, bare: str) -> None:
        while (bare + " ").startswith("- ") and len(self._open) < 100:
            rest = bare[1:].lstrip()
            item = Line(line.span, line.text, line.indent, ITEM, context=line.context)
            self._attach(item)
            line.indent += len(bare) - len(rest)
            line.span = line.span._replace(column=line.span.column + len(bare) - len(rest))
            bare = rest
            if not _KEY.match(rest) and not rest.startswith("- "):
                item.value, item.code = rest, line.code
                return
        if key := _KEY.match(bare):
            line.key, line.value = key[2], key[3] or key[4] or ""
        elif not line.code:
            return
        elif indent := _INDENT.search(line.code):
            line.indent = int(indent[1])
        self._attach(line)

    def _attach(self, line: Line) -> None:
        """A list may stand at its key's own indentation, and so may code that prints one."""

        def holds(holder: Line) -> bool:
            awaits_list = holder.key != ITEM and not holder.value
            if holder.indent == line.indent and awaits_list and line.key in (ITEM, ""):
                return all(child.indent == line.indent for child in holder.children)
            return holder.indent < line.indent

        while not holds(self._open[-1]):
            self._open.pop()
        self._open[-1].children.append(line)
        if line.key:
            self._open.append(line)
