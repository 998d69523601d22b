"""Edits of collections in brackets, which JSON's are too."""

import re
from collections.abc import Iterator, Mapping

from placement_lint.edits.outline import Member, Outline, Piece, Place
from placement_lint.edits.style import Members, Moved, New, style_at
from placement_lint.edits.text import Splice, Text, require
from placement_lint.model.tree import Plain

_REST_OF_LINE = re.compile(r"[ \t]*+(?:#.*+|\r)?\n")


def replace(outline: Outline, place: Place, value: New) -> Iterator[Splice]:
    """Give a member of a flow another value."""
    text, piece = outline.text, place.piece
    _, member = place.holder()
    first, *rest = style_at(outline, place).flow(value, expanded=text.begins_line(member.start))
    space = " " if piece.start == piece.end else ""
    yield text.in_line(piece.start, piece.end, [space + first, *rest], text.margin(member.start))


def change(
    outline: Outline, place: Place, removed: Mapping[Member, Moved | None], added: Members
) -> Iterator[Splice]:
    """Take members out of a flow, and add others at its end."""
    text, piece = outline.text, place.piece
    last_kept = next((member for member in reversed(piece.members) if member not in removed), None)
    concerned = [*removed, piece.members[-1]] if added else removed
    if not (last_kept or added or outline.comments(piece.start, piece.end)):
        yield Splice(piece.start + 1, piece.end - 1)
    elif all(_owns_lines(text, piece, member) for member in concerned):
        yield from _change_lines(outline, place, removed, added, last_kept)
    else:
        require(not any(moved and moved.commented for moved in removed.values()))
        for splice in _change_run(outline, place, removed, added, last_kept):
            require(not outline.comments(splice.start, splice.end))
            yield splice


def lift(outline: Outline, place: Place, data: Plain) -> Moved:
    """An entry less its comma. If it has lines of its own, the comments on and above them too."""
    text = outline.text
    parent, member = place.holder()
    start, end, remark = member.start, member.value.end, ""
    if _owns_lines(text, parent.piece, member):
        start, remark = outline.heading(member), text.matched(_REST_OF_LINE, member.end).rstrip()
    lines = text.lines(start, end, len(text.margin(member.start)))
    return Moved(data, lines, True, bool(remark or outline.comments(start, end)), remark)


def _owns_lines(text: Text, piece: Piece, member: Member) -> bool:
    """Whether the member and its comma share their lines with nothing but comments."""
    return (
        text.begins_line(member.start)
        and (member.has_comma or member is piece.members[-1])
        and text.on_one_line(member.value.end, member.end)
        and bool(text.matched(_REST_OF_LINE, member.end))
    )


def _change_lines(
    outline: Outline,
    place: Place,
    removed: Mapping[Member, Moved | None],
    added: Members,
    last_kept: Member | None,
) -> Iterator[Splice]:
    text, last = outline.text, place.piece.members[-1]
    for member, moved in removed.items():
        start = outline.heading(member) if moved else text.line_start(member.start)
        end = text.next_line(member.end)
        comments = [] if moved else outline.comments(start, end)
        yield text.whole_lines(start, end, comments, text.margin(member.start))
    if last_kept and last_kept.has_comma != bool(added or last.has_comma):
        end = last_kept.end
        yield Splice(end - 1, end) if last_kept.has_comma else Splice(end, end, ",")
    if added:
        terse = place.piece.is_list and text.on_one_line(last.start, last.end)
        lines = style_at(outline, place).flow_lines(added, not terse, last.has_comma)
        end = text.next_line(last.end)
        yield text.whole_lines(end, end, lines, text.margin(last.start))


def _change_run(
    outline: Outline,
    place: Place,
    removed: Mapping[Member, Moved | None],
    added: Members,
    last_kept: Member | None,
) -> Iterator[Splice]:
    text, members, style = outline.text, place.piece.members, style_at(outline, place)
    last = members[-1]
    new = style.flow_run(added)
    if last_kept is None:
        yield Splice(members[0].start, last.value.end if added else last.end, new)
        return
    for member in removed:
        if member.index < last_kept.index:
            yield Splice(member.start, members[member.index + 1].start)
    if last_kept is not last:
        yield Splice(last_kept.value.end, last.value.end)
    if added:
        own_line = text.begins_line(last.start)
        gap = text.newline(last.start) + text.margin(last.start) if own_line else style.space
        space = " " if last_kept.value.start == last_kept.value.end else ""
        yield Splice(last.value.end, last.value.end, f"{space},{gap}{new}")
