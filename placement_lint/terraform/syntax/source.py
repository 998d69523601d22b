"""Text that tree-sitter has parsed, and the places of its nodes."""

import re
from bisect import bisect_right
from functools import cache, cached_property

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from placement_lint.model.tree import Span

_WHOLE_WITH_EXPONENT = re.compile(rb"(?<![\w.])\d++[eE][-+]?\d+")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_hcl.language()))


class Source:
    """The text starts at `first_line` of its file. With `pinned`, every node has that span."""

    def __init__(self, text: str, path: str, first_line: int = 1, pinned: Span | None = None):
        self.path, self.pinned = path, pinned
        self._first_line = first_line
        self._bytes = text.encode("utf-8", "replace") + b"\n"
        self.root = _parser().parse(self._bytes).root_node
        if self.root.has_error:
            # The grammar lacks `1e3`. It is shown `000`; a node's text is still the file's own.
            shown = _WHOLE_WITH_EXPONENT.sub(lambda number: b"0" * len(number[0]), self._bytes)
            self.root = self.root if shown == self._bytes else _parser().parse(shown).root_node

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self._bytes))]

    def between(self, start: int, end: int) -> str:
        return self._bytes[start:end].decode("utf-8", "replace")

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def point(self, offset: int) -> tuple[int, int]:
        """The line and the column of a byte."""
        row = bisect_right(self._line_starts, offset) - 1
        start = self._line_starts[row]
        width = offset - start if self._is_ascii else len(self.between(start, offset))
        return row + self._first_line, width + 1

    @cached_property
    def _is_ascii(self) -> bool:
        return self._bytes.isascii()

    def span(self, first: Node, last: Node | None = None) -> Span:
        end = (last or first).end_byte
        return self.pinned or Span(self.path, *self.point(first.start_byte), *self.point(end))


def parts(node: Node) -> list[Node]:
    """The children, without comments."""
    return [child for child in node.children if child.type != "comment"]


def named(node: Node) -> list[Node]:
    """The children, without comments and punctuation."""
    return [child for child in node.named_children if child.type != "comment"]
