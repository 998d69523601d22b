"""A document as it is written.

The located tree holds what a document means: aliases and merges are resolved, and punctuation is
gone. An edit needs the colons, dashes, commas and comments, so the text is read once more for them.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import YAMLError

from placement_lint.edits.text import Indentation, Splice, Text, UncleanError, require
from placement_lint.model.document import Field
from placement_lint.model.tree import Span
from placement_lint.sources.events import events_of

_GAP = re.compile(r"(?:\s++|#.*+)*+")
_PROPERTIES = re.compile(rf"(?:[&!][^\s,\[\]{{}}]*+{_GAP.pattern})*+")
_COMMENT = re.compile(r"#[^\r\n]*")
_BLOCK_HEADER = re.compile(r"[|>][-+\d]*")
_BLANK_LINES = re.compile(r"(?:[ \t\r]*+\n)*+")
_SURROGATE = re.compile(r"(?<=\\u)[dD]")  # JSON allows them, and libyaml does not.


@dataclass(slots=True, eq=False)
class Piece:
    """A value, less its anchor and tag. A blank one is empty, just after its colon or dash.

    `style` is a scalar's, as in the tree; `{` or `[` for a flow collection; `:` or `-` for a block.
    """

    start: int
    end: int
    style: str = ""
    tagged: bool = False
    members: list[Member] = field(default_factory=list)
    by_start: dict[int, Member] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)

    @property
    def flow(self) -> bool:
        return self.style in ("{", "[")

    @property
    def is_list(self) -> bool:
        return self.style in ("[", "-")

    @property
    def is_scalar(self) -> bool:
        return self.style not in ("{", "[", ":", "-")

    @property
    def quote(self) -> str:
        return self.style if self.style in ("'", '"') else ""


@dataclass(slots=True, eq=False)
class Member:
    """An entry or an item. `mark` is just past its colon or dash, and `end` past its comma."""

    index: int
    start: int
    key: Piece | None
    mark: int
    value: Piece
    end: int
    repeats_key: bool = False

    @property
    def has_comma(self) -> bool:
        return self.end > self.value.end


class Place(NamedTuple):
    """A piece, with the way to it: the member whose value it is, and that member's collection."""

    piece: Piece
    member: Member | None = None
    parent: Place | None = None

    def lineage(self) -> list[Piece]:
        """The piece and those around it, innermost first."""
        return [self.piece, *(self.parent.lineage() if self.parent else ())]

    def holder(self) -> tuple[Place, Member]:
        if self.parent is None or self.member is None:
            raise UncleanError
        return self.parent, self.member


class Outline:
    """Raises `UncleanError` for rare forms that are not edited, such as `? key` and `[a: b]`."""

    def __init__(self, text: Text, span: Span) -> None:
        self.text = text
        self.quotes: Counter[str] = Counter()
        self._comments: list[int] = []
        self._properties: list[int] = []
        self._block_ends: dict[int, str] = {}
        start, end = text.offset(*span[1:3]), text.offset(*span[3:5])
        require(start < end < len(text.chars))
        # A block is read at its own column. A flow is not: it may stand far along a single line.
        padding = "" if text.chars[start] in "[{" else " " * text.column(start)
        self._line, self._origin, self._read_to = span.line, start - len(padding), start
        try:
            self._next = events_of(padding + _SURROGATE.sub("0", text.chars[start:end])).__next__
            _stream, _document, first = self._next(), self._next(), self._next()
            require(isinstance(first, events.CollectionStartEvent))
            self.root = self._piece(first, start)
        except YAMLError:
            raise UncleanError from None
        self._note_comments(self._skip(end), end)

    @cached_property
    def indentation(self) -> Indentation:
        return self.text.indentation(self.root.start, self.root.end)

    def locate(self, target: Field) -> Place:
        """Where a field that is present is written, unless an alias or a merge shares it."""
        require(target.node is not None and not target.node.shared)
        if target.parent is None:
            return Place(self.root)
        parent = self.locate(target.parent)
        if target.key is not None:
            member = parent.piece.by_start.get(self.text.offset(*target.key[1:3]))
        elif isinstance(target.name, int) and target.name < len(parent.piece.members):
            member = parent.piece.members[target.name]
        else:
            member = None
        if member is None:
            raise UncleanError
        return Place(member.value, member, parent)

    def comments(self, start: int, end: int) -> list[str]:
        offsets = _between(self._comments, start, end)
        return [self.text.matched(_COMMENT, offset) for offset in offsets]

    def heading(self, member: Member) -> int:
        """The start of a member's line, or of the comment lines right above it at its margin."""
        text, start = self.text, self.text.line_start(member.start)
        lead = text.margin(start) + "#"
        while start > self.root.start:
            above = text.line_start(start - 1)
            if not (text.chars.startswith(lead, above) and self.comments(above, start)):
                break
            start = above
        return start

    def is_bare(self, start: int, end: int) -> bool:
        """Whether no anchor, alias or tag stands in the stretch."""
        return not _between(self._properties, start, end)

    def disturbs_block_scalar(self, splice: Splice) -> bool:
        """Whether the splice would change the line ends that close a `|` or `>` just before it."""
        header = self._block_ends.get(splice.start, "-")
        at_open_end = splice.end == len(self.text.chars) and not self.text.terminated
        return "-" not in header and (at_open_end or ("+" in header and splice.start < splice.end))

    def _offset(self, mark: Any) -> int:
        line_start = self.text.offset(self._line + mark.line, 1) if mark.line else self._origin
        return int(line_start + mark.column)

    def _skip(self, offset: int) -> int:
        return offset + len(self.text.matched(_GAP, offset))

    def _note_comments(self, until: int, resume: int) -> None:
        """Between two scalars, every `#` starts a comment."""
        matches = _COMMENT.finditer(self.text.chars, self._read_to, until)
        self._comments += [match.start() for match in matches]
        self._read_to = resume

    def _piece(self, event: Any, mark: int) -> Piece:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        tagged = getattr(event, "ctag", None) is not None
        if tagged or event.anchor:
            self._properties.append(start)
            start += len(self.text.matched(_PROPERTIES, start))
        if isinstance(event, events.CollectionStartEvent):
            return self._collection(event, start)
        if start >= end:
            return Piece(end, end, tagged=True) if tagged or event.anchor else Piece(mark, mark)
        piece = Piece(start, end, getattr(event, "style", None) or "", tagged)
        if piece.style in ("|", ">"):
            return self._block_scalar(piece)
        self._note_comments(start, end)
        if piece.quote:
            self.quotes[piece.quote] += 1
        return piece

    def _block_scalar(self, piece: Piece) -> Piece:
        """It ends with its last character, or with the blank lines that may be part of it."""
        text = self.text
        header = text.matched(_BLOCK_HEADER, piece.start)
        piece.end = piece.start + len(text.chars[piece.start : piece.end].rstrip())
        below = text.next_line(piece.end)
        blanks = text.matched(_BLANK_LINES, below)
        if blanks and ("+" in header or " " in blanks):
            piece.end = below + len(blanks.removesuffix("\n").removesuffix("\r"))
        self._block_ends[text.next_line(piece.end)] = header
        self._note_comments(text.next_line(piece.start), text.next_line(piece.end))
        return piece

    def _collection(self, opening: Any, start: int) -> Piece:
        is_list = isinstance(opening, events.SequenceStartEvent)
        style = ("{[" if opening.flow_style else ":-")[is_list]
        piece = Piece(start, start, style)
        if piece.flow:
            require(self.text.chars.startswith(style, start))
            piece.end += 1
        while not isinstance(event := self._next(), events.CollectionEndEvent):
            member = self._member(piece, event)
            piece.members.append(member)
            piece.by_start[member.start] = member
            piece.end = member.end
        if piece.flow:
            piece.end = self._offset(event.end_mark)
        return piece

    def _member(self, piece: Piece, event: Any) -> Member:
        chars, start = self.text.chars, self._skip(piece.end)
        if piece.is_list:
            key, mark = None, start if piece.flow else start + 1
            value = self._piece(event, mark)
        else:
            require(self._offset(event.start_mark) == start)
            key = self._piece(event, start)
            mark = self._skip(key.end) + 1
            require(key.is_scalar and chars.startswith(":", mark - 1))
            value = self._piece(self._next(), mark)
        member = Member(len(piece.members), start, key, mark, value, value.end)
        if piece.flow and chars.startswith(",", comma := self._skip(value.end)):
            member.end = comma + 1
        if key is not None and isinstance(event, events.ScalarEvent):
            member.repeats_key = event.value in piece.keys
            piece.keys.add(event.value)
        return member


def _between(ordered: list[int], start: int, end: int) -> list[int]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, end)]
