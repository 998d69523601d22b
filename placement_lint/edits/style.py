"""Writes new values in the manner of the text around them."""

from __future__ import annotations

import json
import re
from typing import TypeAlias

from placement_lint.edits.outline import Outline, Piece, Place
from placement_lint.edits.text import Text, indented, require
from placement_lint.model.record import record
from placement_lint.model.tree import Plain
from placement_lint.sources import emit

_SPACES = re.compile(" +")


@record
class Moved:
    """An entry on its way elsewhere: its lines less their margin, and the comment after a flow."""

    data: Plain
    lines: list[str]
    flow: bool
    commented: bool
    remark: str = ""

    def restyled(self) -> Plain:
        """The value, to be written afresh where its lines do not fit."""
        require(not self.commented)
        return self.data


New: TypeAlias = "Plain | Moved | dict[str, New] | list[New]"
Members: TypeAlias = "dict[str, New] | list[New]"


@record
class Style:
    """`key_quote` and `quote` go around every key and string; `usual_quote` where one is needed."""

    indent: str
    list_indent: str
    dash: str
    key_quote: str
    quote: str
    usual_quote: str
    space: str
    padding: str
    flow_items: bool

    def scalar(self, value: New, quote: str) -> str:
        """A scalar or an empty collection."""
        if not isinstance(value, str) or not value.isprintable():
            return json.dumps(value)
        if not quote and emit.flow(value) == value:
            return value
        if (quote or self.usual_quote) == "'":
            return "'" + value.replace("'", "''") + "'"
        return json.dumps(value, ensure_ascii=False)

    def block(self, value: New) -> list[str]:
        if not value or not isinstance(value, dict | list):
            return [self.scalar(value, self.quote)]
        if isinstance(value, dict):
            return [line for key, item in value.items() for line in self._block_entry(key, item)]
        lines = []
        for item in value:
            first, *rest = self.flow(item, expanded=False) if self.flow_items else self.block(item)
            lines += [self.dash + first, *indented(rest, " " * len(self.dash))]
        return lines

    def below_key(self, value: New) -> list[str]:
        return indented(self.block(value), self.list_indent if type(value) is list else self.indent)

    def _block_entry(self, key: str, value: New) -> list[str]:
        if isinstance(value, Moved):
            return self._block_entry(key, value.restyled()) if value.flow else value.lines
        head = self.scalar(key, self.key_quote) + ":"
        if value and isinstance(value, dict | list):
            return [head, *self.below_key(value)]
        return [f"{head} {self.scalar(value, self.quote)}"]

    def flow(self, value: New, expanded: bool) -> list[str]:
        """On one line, or `expanded` with a line for each member."""
        if not value or not isinstance(value, dict | list):
            return [self.scalar(value, self.quote)]
        members: Members = value  # type: ignore[assignment]
        opening, closing = ("[", "]") if isinstance(value, list) else ("{", "}")
        if expanded:
            return [opening, *indented(self.flow_lines(members, expanded), self.indent), closing]
        padding = self.padding if opening == "{" else ""
        return [opening + padding + self.flow_run(members) + padding + closing]

    def flow_run(self, members: Members) -> str:
        """The members on one line, without brackets."""
        written = (self._flow_member(key, value, False)[0] for key, value in _keyed(members))
        return f",{self.space}".join(written)

    def flow_lines(self, members: Members, expanded: bool, last_comma: bool = False) -> list[str]:
        """The members, each starting a line, without brackets."""
        lines: list[str] = []
        for number, (key, value) in enumerate(_keyed(members), 1):
            comma = "," if last_comma or number < len(members) else ""
            if isinstance(value, Moved) and value.flow:
                lines += value.lines
                lines[-1] += comma + value.remark
            else:
                lines += self._flow_member(key, value, expanded)
                lines[-1] += comma
        return lines

    def _flow_member(self, key: str | None, value: New, expanded: bool) -> list[str]:
        if isinstance(value, Moved):
            if value.flow and len(value.lines) == 1 and not value.commented:
                return list(value.lines)
            value = value.restyled()
        first, *rest = self.flow(value, expanded)
        head = "" if key is None else f"{self.scalar(key, self.key_quote)}:{self.space}"
        return [head + first, *rest]


def _keyed(members: Members) -> list[tuple[str | None, New]]:
    if isinstance(members, dict):
        return list(members.items())
    return [(None, item) for item in members]


def style_at(outline: Outline, place: Place) -> Style:
    """The style for what goes into a place: its last item's, else that of the nearest mapping."""
    text, piece, lineage = outline.text, place.piece, place.lineage()
    item = piece.members[-1] if piece.is_list and piece.members else None
    nearby = [item.value, *lineage] if item else lineage
    mapping = next((near for near in nearby if near.members and not near.is_list), None)
    key_quote = _key_quote(mapping) if mapping else '"' * outline.root.flow
    is_json = outline.root.flow and key_quote == '"'
    first = mapping.members[0] if mapping else None
    sample = item if item and item.value.is_scalar else first
    indent, list_indent, dash = outline.indentation
    if item and not piece.flow and text.on_one_line(item.start, item.value.start):
        dash = "-" + (text.matched(_SPACES, item.mark) or " ")
    return Style(
        indent=_flow_indent(text, lineage) or " " * indent,
        list_indent=" " * list_indent,
        dash=dash,
        key_quote=key_quote,
        quote='"' if is_json else _needless_quote(text, sample.value) if sample else "",
        usual_quote="'" if outline.quotes["'"] > outline.quotes['"'] else '"',
        space="" if key_quote and first and first.mark == first.value.start < first.end else " ",
        padding=" " if mapping and text.chars.startswith("{ ", mapping.start) else "",
        flow_items=bool(item and item.value.flow and item.value.members),
    )


def _key_quote(mapping: Piece) -> str:
    first, last = mapping.members[0].key, mapping.members[-1].key
    return first.quote if first and last and first.quote == last.quote else ""


def _needless_quote(text: Text, value: Piece) -> str:
    """A quote shows a habit only where the string could have done without."""
    inside = text.chars[value.start + 1 : value.end - 1] if value.quote else ""
    return value.quote if emit.flow(inside) == inside else ""


def _flow_indent(text: Text, lineage: list[Piece]) -> str:
    for piece in lineage:
        if piece.flow and piece.members and text.begins_line(piece.members[0].start):
            return text.margin(piece.members[0].start).removeprefix(text.margin(piece.start))
    return ""
