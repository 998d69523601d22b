"""Edits of collections that are laid out by indentation."""

import re
from collections.abc import Iterator, Mapping

from placement_lint.edits.outline import Member, Outline, Place
from placement_lint.edits.style import Members, Moved, New, style_at
from placement_lint.edits.text import Splice, Text, require
from placement_lint.model.tree import Plain

_COMMENT_LINE = re.compile(r"(?:[ \t\r]*+\n)*+(?P<margin> *+)#.*+\n")


def replace(outline: Outline, place: Place, value: New) -> Iterator[Splice]:
    """Give a member of a block another value. A comment after the old one keeps its line."""
    text, style = outline.text, style_at(outline, place)
    _, member = place.holder()
    margin, end = " " * text.column(member.start), place.piece.end
    if member.key is None:
        first, *rest = style.block(value)
        yield Splice(member.start, end, style.dash + first)
        margin += " " * len(style.dash)
    elif value and isinstance(value, dict | list):
        yield Splice(member.mark, end)
        rest = style.below_key(value)
    else:
        yield Splice(member.mark, end, " " + style.scalar(value, style.quote))
        rest = []
    if rest:
        yield text.whole_lines(text.next_line(end), text.next_line(end), rest, margin)


def change(
    outline: Outline, place: Place, removed: Mapping[Member, Moved | None], added: Members
) -> Iterator[Splice]:
    """Take members out of a block, and add others at its end."""
    text, piece = outline.text, place.piece
    members, margin = piece.members, " " * text.column(piece.start)
    lines = style_at(outline, place).block(added) if added else []
    empty = "" if added or len(removed) < len(members) else "[]" if piece.is_list else "{}"
    leading = 0
    if not text.begins_line(piece.start):
        while leading < len(members) and members[leading] in removed:
            leading += 1
    for member, moved in removed.items():
        if member.index >= leading:
            start, end = _extent(outline, member, with_heading=bool(moved))
            yield text.whole_lines(
                start, end, [] if moved else outline.comments(start, end), margin
            )
    end = _end(text, members[-1])
    # The first member may share a line with a dash. What comes next then takes its place there.
    if leading == len(members):
        comments = _comments_left(outline, place, removed, leading)
        yield text.in_line(piece.start, end, [*comments, *(lines or [empty]), ""], margin)
        return
    if leading:
        gap = text.newline(piece.start) + margin
        comments = _comments_left(outline, place, removed, leading)
        yield Splice(piece.start, members[leading].start, gap.join([*comments, ""]))
    if lines:
        yield text.whole_lines(end, end, lines, margin)
    elif empty:
        _, holder = place.holder()
        require(outline.is_bare(holder.mark, piece.start))
        yield Splice(holder.mark, holder.mark, f" {empty}")


def lift(outline: Outline, place: Place, data: Plain) -> Moved:
    """An entry with the comments above it, beside it and inside it."""
    text = outline.text
    _, member = place.holder()
    start, end = _extent(outline, member, with_heading=True)
    lines = text.lines(start, end, text.column(member.start))
    return Moved(data, lines, flow=False, commented=bool(outline.comments(start, end)))


def _extent(outline: Outline, member: Member, with_heading: bool) -> tuple[int, int]:
    text = outline.text
    if not text.begins_line(member.start):
        return member.start, _end(text, member)
    start = outline.heading(member) if with_heading else text.line_start(member.start)
    return start, _end(text, member)


def _end(text: Text, member: Member) -> int:
    """The line after a member, and after the comments that are indented under it."""
    end, column = text.next_line(member.end), text.column(member.start)
    while (line := _COMMENT_LINE.match(text.chars, end)) and len(line["margin"]) > column:
        end = line.end()
    return end


def _comments_left(
    outline: Outline, place: Place, removed: Mapping[Member, Moved | None], count: int
) -> list[str]:
    """The comments among the first `count` members, less those that move away with one."""
    members = place.piece.members
    comments, start = [], place.piece.start
    for member in members[:count]:
        if removed[member]:
            taken_from, taken_to = _extent(outline, member, with_heading=True)
            comments += outline.comments(start, taken_from)
            start = taken_to
    end = members[count].start if count < len(members) else _end(outline.text, members[-1])
    return comments + outline.comments(start, end)
