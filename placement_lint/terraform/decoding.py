"""YAML and JSON inside strings, with each value placed where its text was written."""

import re
from functools import lru_cache
from itertools import accumulate

from placement_lint.model.tree import Mapping, Node, Opaque, Scalar, Sequence, Span
from placement_lint.sources.parser import Parser
from placement_lint.terraform import texts
from placement_lint.terraform.conversion import parse_number
from placement_lint.terraform.values import (
    Bool,
    Entry,
    Null,
    Piece,
    Text,
    UndecidedError,
    Unknown,
    Value,
    because,
    entries,
    items,
)

_LONE_HOLE = re.compile(rf"^( *){re.escape(texts.HOLE)} *$", re.M)
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
# Dates, and numbers in other spellings, on which YAML's libraries disagree.
_DISPUTED = re.compile(r"[0-9]{4}-[0-9]{1,2}-[0-9].*|[-+]?[0-9][0-9_]*|[-+]?\.(?i:inf|nan)")


def trees_in(text: Text, blocks: dict[Node, Value] | None = None) -> list[Node]:
    """The documents of a string or a sketch. Raises `ParseError`.

    `blocks` is given the text of each `|` block, which may be YAML in turn.
    """
    roots, inner = _decoded(text.span, text.value, text.pieces)
    if blocks is not None:
        blocks.update(inner)
    return [*roots]


@lru_cache(maxsize=512)  # The environments of a root mostly fill in a file alike.
def _decoded(
    span: Span, value: str, pieces: tuple[Piece, ...]
) -> tuple[list[Node], dict[Node, Value]]:
    text, blocks = Text(span, value, pieces), dict[Node, Value]()
    # A line that is unknown as a whole most often holds entries of the mapping around it.
    ends = [match.end() for match in _LONE_HOLE.finditer(text.value)]
    if ends and text.value.strip() != texts.HOLE:
        cuts = zip([0, *ends], [*ends, len(text.value)], strict=True)
        glue = Text(text.span, f": {texts.HOLE}")
        parts = [part for start, end in cuts for part in (glue, texts.cut(text, start, end))]
        text = texts.sketch_of(texts.joined(text.span, parts[1:]))
    roots = [tree.root for tree in Parser("").parse(text.value)]
    placer = _Placer(text, blocks)
    for root in roots:
        placer.place(root)
    return roots, blocks


class _Placer:
    """Moves nodes from their places in the string to those in the repository."""

    def __init__(self, text: Text, blocks: dict[Node, Value]) -> None:
        self._blocks = blocks
        self._text = text
        self._starts = [0, *accumulate(len(row) + 1 for row in text.value.split("\n"))]

    def place(self, node: Node) -> None:
        if node.span.path:  # An alias of one that is placed.
            return
        if isinstance(node, Scalar) and node.style == "|":
            start, end = (self._starts[line] for line in (node.span.line, node.span.end_line))
            self._blocks[node] = texts.cut(self._text, start, end)
        node.span = self._span(node.span, isinstance(node, Scalar) and node.style in ("'", '"'))
        if isinstance(node, Sequence):
            for item in node.items:
                self.place(item)
        elif isinstance(node, Mapping):
            for name, (key, value) in node.entries.items():
                self.place(value)
                node.entries[name] = (key_for(self._span(key), value.span), value)

    def _span(self, span: Span, quoted: bool = False) -> Span:
        start, end = (
            self._starts[min(line, len(self._starts)) - 1] + column - 1
            for line, column in (span[1:3], span[3:5])
        )
        first, last = (texts.piece_at(self._text, at) for at in (start, max(start, end - 1)))
        if quoted and not (inner := texts.piece_at(self._text, start + 1)).verbatim:
            return inner.span
        is_whole = first.verbatim and last.verbatim and first.span.path == last.span.path
        if is_whole and first.span <= last.span:
            return Span(*first.span[:3], last.span.line, last.span.column + (end > start))
        if first.verbatim:
            return first.span._replace(end_column=max(first.span.end_column, first.span.column))
        return first.span


def key_for(key: Span, value: Span) -> Span:
    """The span for an entry's key. It moves to the value if that was written elsewhere."""
    if (
        key.path == value.path
        and key <= value
        and value.line - key.line <= (key.column <= value.column)
    ):
        return key
    return value if value.line == value.end_line else Span(*value[:3], value.line, value.column + 1)


def value_of(node: Node, cause: Unknown | None = None) -> Value:
    """`cause` is the reason for the placeholders of a sketch."""
    hidden = because(cause) if cause else Unknown(node.span, "its YAML is not plain")
    match node:
        case Sequence():
            held = [value_of(item, cause) for item in node.items]
            is_open = any(isinstance(i, Scalar) and i.text == texts.HOLE for i in node.items)
            return items(node.span, held, rest=hidden if is_open else None)
        case Mapping():
            named = {
                name: Entry(key, value_of(value, cause))
                for name, (key, value) in node.entries.items()
                if texts.HOLE not in name
            }
            return entries(
                node.span, named, rest=hidden if len(named) < len(node.entries) else None
            )
        case Opaque():
            return hidden
        case Scalar() if cause and texts.HOLE in node.text:
            return texts.like(hidden, Text(node.span, node.text))
    try:
        return _scalar(node)
    except UndecidedError:
        return Unknown(node.span, "YAML's libraries read this value in different ways")


def _scalar(node: Scalar) -> Value:
    if node.value is None:
        return Null(node.span)
    if isinstance(node.value, bool):
        return Bool(node.span, node.value)
    if isinstance(node.value, str) and (node.style or not _DISPUTED.fullmatch(node.text)):
        return Text(node.span, node.value)
    if _PLAIN_NUMBER.fullmatch(node.text):
        return parse_number(node.span, node.text)
    raise UndecidedError("")
