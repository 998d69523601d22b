"""What one fix changes in the text.

Its edits are first gathered by the collection they change, so that two labels for a missing
`nodeSelector` make one new entry, and commas are settled once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from placement_lint.edits import block, flow
from placement_lint.edits.outline import Member, Outline, Piece, Place
from placement_lint.edits.style import Members, Moved, New, style_at
from placement_lint.edits.text import Splice, UncleanError, require
from placement_lint.model.document import Document, Field
from placement_lint.model.edit import Append, Edit, Fix, Move, Put, Remove, Rename

Claim = tuple[int, str | int]
"""A collection's offset, with a new key or the gap before an index. Two fixes may not share one."""


@dataclass(slots=True)
class _Change:
    """What happens to one value: it is replaced, or its members change."""

    at: Field
    outline: Outline
    place: Place
    replacement: list[New] = field(default_factory=list)
    added: Members = field(default_factory=list)
    removed: dict[Member, Moved | None] = field(default_factory=dict)
    renamed: dict[Member, str] = field(default_factory=dict)
    freed: set[str | int] = field(default_factory=set)


class Plan:
    """Raises `UncleanError` unless every edit of the fix can be made."""

    def __init__(self, fix: Fix, outline_of: Callable[[Document], Outline]) -> None:
        self._outline_of = outline_of
        self._changes: dict[Piece, _Change] = {}
        self._gone: set[Piece] = set()
        for edit in fix.edits:
            self._gather(edit)
        self.claims: set[Claim] = set()
        self.splices: list[Splice] = []
        # Where two blocks end on the same line, the inner one's new lines go first.
        for change in sorted(self._changes.values(), key=lambda change: -change.place.piece.start):
            lineage = change.place.lineage()
            require(self._gone.isdisjoint(lineage))
            require(not any(self._is_replaced(piece) for piece in lineage[1:]))
            self.claims |= _claims(change)
            for splice in _splices(change):
                require(not change.outline.disturbs_block_scalar(splice))
                self.splices.append(splice)
        self.splices.sort(key=Splice.bounds)
        require(all(one.end <= other.start for one, other in pairwise(self.splices)))

    def _is_replaced(self, piece: Piece) -> bool:
        return piece in self._changes and bool(self._changes[piece].replacement)

    def _gather(self, edit: Edit) -> None:
        at = edit.at
        require(at.literal)
        match edit:
            case Put(value=value) if at.node is not None:
                self._change(at).replacement.append(value)
            case Put(value=value):
                self._add(at, value)
            case Append(value=value):
                self._add(at, [value])
            case Rename(key=key):
                change, member = self._vacate(at)
                require(member.key is not None)
                change.renamed[member] = key
            case Remove():
                self._take(at, None)
            case Move(into=into):
                require(into.document is at.document and at.key is not None)
                require(into.route != at.route[:-1])
                moved = self._lift(at)
                self._take(at, moved)
                entry: dict[str, New] = {str(at.name): moved}
                self._add(into, entry)

    def _change(self, at: Field) -> _Change:
        outline = self._outline_of(at.document)
        place = outline.locate(at)
        return self._changes.setdefault(place.piece, _Change(at, outline, place))

    def _add(self, at: Field, value: New) -> None:
        """Merge `value` into the field, which is made along with its missing parents."""
        while at.node is None and at.parent is not None:
            require(isinstance(at.name, str))
            at, value = at.parent, {str(at.name): value}
        require(not at or (at.is_list if isinstance(value, list) else at.is_mapping))
        change = self._change(at)
        change.added = _merged(change.added, value) if change.added else _members(value)

    def _vacate(self, at: Field) -> tuple[_Change, Member]:
        """A member that loses its key, which must not uncover a merged or a repeated one."""
        parent, member = self._outline_of(at.document).locate(at).holder()
        require(not member.repeats_key and "<<" not in parent.piece.keys)
        change = self._change(next(at.ancestors()))
        require(member not in change.removed and member not in change.renamed)
        change.freed.add(at.name)
        return change, member

    def _take(self, at: Field, moved: Moved | None) -> None:
        change, member = self._vacate(at)
        require(change.outline.is_bare(member.start, member.end))
        change.removed[member] = moved
        self._gone.add(member.value)

    def _lift(self, at: Field) -> Moved:
        outline = self._outline_of(at.document)
        place = outline.locate(at)
        last = place.piece
        while last.members and not last.flow:
            last = last.members[-1].value
        require(last.style not in ("|", ">"))  # It would take in what follows it in its new place.
        lift = flow.lift if place.holder()[0].piece.flow else block.lift
        return lift(outline, place, at.data)


def _members(value: New) -> Members:
    if not isinstance(value, dict | list):
        raise UncleanError
    return dict(value) if isinstance(value, dict) else list(value)


def _merged(old: New, new: New) -> Members:
    first, second = _members(old), _members(new)
    if isinstance(first, list) and isinstance(second, list):
        return first + second
    if isinstance(first, list) or isinstance(second, list):
        raise UncleanError
    for key, value in second.items():
        first[key] = _merged(first[key], value) if key in first else value
    return first


def _claims(change: _Change) -> set[Claim]:
    """Also checks that each new key is free."""
    piece = change.place.piece
    keys = [*change.renamed.values(), *(change.added if isinstance(change.added, dict) else ())]
    require(len(set(keys)) == len(keys))
    require(all(change.at[key].node is None or key in change.freed for key in keys))
    gaps = [member.index + side for member in change.removed for side in (0, 1)]
    if change.added:
        gaps.append(len(piece.members))
    return {(piece.start, key) for key in keys} | {(piece.start, gap) for gap in gaps}


def _splices(change: _Change) -> Iterator[Splice]:
    outline, place = change.outline, change.place
    if change.replacement:
        require(len(change.replacement) == 1 and not (change.added or change.freed))
        yield from _replace(change, change.replacement[0])
    elif not place.piece.members:
        yield from _replace(change, change.added)
    elif change.added or change.removed:
        layout = flow if place.piece.flow else block
        yield from layout.change(outline, place, change.removed, change.added)
    for member, name in change.renamed.items():
        if key := member.key:
            require(outline.is_bare(member.start, key.end))
            yield Splice(key.start, key.end, style_at(outline, place).scalar(name, key.quote))


def _replace(change: _Change, value: New) -> Iterator[Splice]:
    outline, place, piece = change.outline, change.place, change.place.piece
    parent, member = place.holder()
    require(not piece.tagged)
    is_word = piece.style in ("", "'", '"') and piece.start < piece.end
    if is_word and not (value and isinstance(value, dict | list)):
        style = style_at(outline, place)
        quote = piece.quote if change.at.text is not None else style.quote
        yield Splice(piece.start, piece.end, style.scalar(value, quote))
        return
    require(
        outline.is_bare(member.mark, piece.end) and not outline.comments(member.mark, piece.end)
    )
    yield from (flow if parent.piece.flow else block).replace(outline, place, value)
