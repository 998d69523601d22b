"""Cutting and joining strings, so that each part still knows where it was written."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from placement_lint.model.tree import Span
from placement_lint.terraform import limits
from placement_lint.terraform.conversion import to_text
from placement_lint.terraform.values import TOO_LARGE, Piece, Text, UndecidedError, Unknown, Value

HOLE = "$unknown"
"""Stands for an unknown part. It is a plain scalar in YAML, and `Field.unknown` knows its form."""


def verbatim(text: str, path: str, line: int = 1, column: int = 1) -> Text:
    """Text that stands in a file as it is, from the given place on."""
    pieces, offset = [], 0
    for row in text.split("\n"):
        pieces.append(Piece(offset, Span(path, line, column, line, column + len(row)), True))
        line, column, offset = line + 1, 1, offset + len(row) + 1
    if len(pieces) > 1 and text.endswith("\n"):
        pieces.pop()
    return Text(Span(*pieces[0].span[:3], *pieces[-1].span[3:]), text, tuple(pieces))


def piece_at(text: Text, offset: int) -> Piece:
    """The piece that holds a character. A verbatim one is cut to begin there."""
    if not text.pieces:
        return Piece(offset, text.span)
    index = bisect_right(text.pieces, offset, key=lambda piece: piece.offset) - 1
    start, span, exact = text.pieces[max(index, 0)]
    column = min(span.column + offset - start, span.end_column) if exact else span.column
    return Piece(offset, span._replace(column=column), exact)


def cut(text: Text, start: int, end: int) -> Text:
    if not text.pieces:
        return Text(text.span, text.value[start:end])
    low, high = (
        bisect_right(text.pieces, offset, key=lambda piece: piece.offset)
        for offset in (start, end - 1)
    )
    pieces = (piece_at(text, start), *text.pieces[low:high])
    moved = tuple(piece._replace(offset=piece.offset - start) for piece in pieces)
    return Text(text.span, text.value[start:end], moved)


def sketch_of(value: Value) -> Text:
    """A primitive as text, with a placeholder for what is unknown."""
    if isinstance(value, Unknown):
        return value.sketch or Text(value.span, HOLE)
    return to_text(value)


def like(original: Value, text: Text) -> Value:
    """The text as a value: a sketch, if it was made from an unknown."""
    if isinstance(original, Unknown):
        return replace(original, sketch=text, attribute=None)
    return text


def joined(span: Span, parts: Iterable[Value]) -> Value:
    """The primitives, one after another. With an unknown among them, a sketch."""
    unknown: Unknown | None = None
    chunks: list[str] = []
    pieces: list[Piece] = []
    length = 0
    for part in parts:
        unknown = unknown or (part if isinstance(part, Unknown) else None)
        if (text := sketch_of(part)).value:
            own = text.pieces or (Piece(0, text.span),)
            if pieces and pieces[-1][1:] == own[0][1:] and not own[0].verbatim:
                own = own[1:]
            pieces += (Piece(length + offset, at, exact) for offset, at, exact in own)
            chunks.append(text.value)
            length += len(text.value)
        if length > limits.CHARACTERS or len(pieces) > limits.SIZE:
            raise UndecidedError(TOO_LARGE)
    whole = Text(span, "".join(chunks), tuple(pieces))
    return like(unknown or whole, whole)
