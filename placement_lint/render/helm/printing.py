"""Which of a chart's values a piece of template code printed.

A chart that loops over its values asks this once for each item, so no answer may look at them all.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain, islice
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.tree import Node, Scalar
from placement_lint.render.helm.outline import words
from placement_lint.render.merging import Layered, Route
from placement_lint.render.tracing import Found, agrees
from placement_lint.sources.embedded import embedded_documents

_RARE = 16
_TELLING = 64
"""So many scalars tell a large value from others."""
_WHOLE, _INSIDE, _ITEM = range(3)


class Code(NamedTuple):
    """The code that printed something, the blocks `around` it, and its whole `template`.

    `scope` is the route to its chart's values.
    """

    printing: str
    around: str
    template: str
    scope: Route

    @property
    def named(self) -> frozenset[str]:
        return words(self.printing) | words(self.around)


class _Part(NamedTuple):
    """The value at `route`, or a part of it. `item` is the `name` beside it, as in a list."""

    order: tuple[str, int, int]
    route: Route
    item: str
    value: Layered


class _Evidence(NamedTuple):
    """That a value is the one printed, strongest first."""

    is_literal: bool
    printed_by_name: bool
    chosen_by_name: bool
    keys_are_near: bool
    keys_are_in_template: bool


class _Candidate(NamedTuple):
    """`names` may recur in the name of the object. `nearness` settles what they leave open."""

    part: _Part
    evidence: _Evidence
    names: tuple[str, ...]
    nearness: tuple[int, bool]


@dataclass
class _Shelf:
    """Parts that could stand in one place, each filed under its rarest scalar."""

    parts: list[_Part] = field(default_factory=list)

    @cached_property
    def _by_scalar(self) -> dict[Hashable, list[tuple[int, _Part]]]:
        scalars = [[*islice(_scalars(part.value), _TELLING)] for part in self.parts]
        counts = Counter(scalar.text for own in scalars for scalar in own)
        filed: dict[Hashable, list[tuple[int, _Part]]] = {}
        for part, own in zip(self.parts, scalars, strict=True):
            rarest = min(own, key=lambda scalar: counts[scalar.text], default=None)
            for spelling in (None,) if rarest is None else {rarest.text, rarest.value}:
                filed.setdefault(spelling, []).append((len(own), part))
        return filed

    def like(self, piece: Field) -> Iterator[_Part]:
        """At least those that agree with the piece. None of them has more scalars than it."""
        scalars = [at.node for at in piece.walk() if type(at.node) is Scalar]
        for spelling in {None}.union(*({scalar.text, scalar.value} for scalar in scalars)):
            filed = self._by_scalar.get(spelling, ())
            yield from (part for size, part in filed if size <= len(scalars))


class _Rivals:
    """Candidates with the same evidence, between which the name of the object decides."""

    def __init__(self, candidates: list[_Candidate]) -> None:
        counts = Counter(name for candidate in candidates for name in candidate.names)
        self._by_rare_name: dict[str, list[_Candidate]] = {}
        alike: dict[Hashable, dict[object, _Candidate]] = {}
        for candidate in candidates:
            rare = {name for name in candidate.names if counts[name] <= _RARE}
            for name in rare:
                self._by_rare_name.setdefault(name, []).append(candidate)
            common = tuple(name for name in candidate.names if name not in rare)
            by_place = alike.setdefault((common, candidate.nearness), {})
            by_place.setdefault(candidate.part.value.source.span, candidate)
        # But for a rare name, those that are alike tie, and two of them show that.
        self._typical = [one for by_place in alike.values() for one in [*by_place.values()][:2]]
        self._lengths = {len(name) for name in self._by_rare_name}

    def likeliest(self, object_name: str) -> Found | None:
        def likeness(candidate: _Candidate) -> tuple[int, tuple[int, bool]]:
            shared = sum(len(name) for name in candidate.names if name in object_name)
            return shared, candidate.nearness

        parts = {object_name[at : at + n] for n in self._lengths for at in range(len(object_name))}
        rivals = self._typical + [one for part in parts for one in self._by_rare_name.get(part, ())]
        best = max(map(likeness, rivals), default=None)
        tied = [candidate.part for candidate in rivals if likeness(candidate) == best]
        is_sure = len({part.value.source.span for part in tied}) == 1
        return Found(min(tied, key=lambda part: part.order).value, is_sure) if tied else None


class ValueIndex:
    def __init__(self, values: Layered) -> None:
        self._values = values
        self._answers: dict[tuple[Node, Route], Found | None] = {}
        self._rivals: dict[Hashable, _Rivals] = {}
        self._shelves = cache(self._fill_shelves)

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[Route, str, Layered]]]:
        index: dict[str, list[tuple[Route, str, Layered]]] = {}
        names: dict[Route, str] = {(): self._values["name"].source.raw}
        for route, value in self._values.walk():
            names[route] = value["name"].source.raw if value.is_mapping else ""
            index.setdefault(str(route[-1]), []).append((route, names[route[:-1]], value))
        return index

    def _fill_shelves(self, key: str) -> dict[str | int, _Shelf]:
        """The values of that key: whole, as YAML in a string, item by item, and entry by entry."""
        shelves: dict[str | int, _Shelf] = {}
        for number, (route, item, value) in enumerate(self._by_key.get(key, ())):
            inside = embedded_documents(value.source)[:1]
            parts: list[tuple[str | int, Layered]] = [(_INSIDE, Layered(d.top)) for d in inside]
            parts += [(_WHOLE, value), *((_ITEM, part) for part in value.items())]
            parts += ((name, value[name]) for name, entry in value.entries().items() if entry)
            for position, (place, part) in enumerate(parts):
                filed = _Part((key, number, position), route, item, part)
                shelves.setdefault(place, _Shelf()).parts.append(filed)
        return shelves

    def printed_as(self, piece: Field, code: Code, is_inner: bool) -> Found | None:
        """The likeliest value that equals `piece`. It is not sure if another is as likely.

        A piece `is_inner` when it is only a part of what the code printed.
        """
        key = (piece.document.root, piece.route)
        if key not in self._answers:
            names = (piece.name, None if piece.parent is None else piece.parent.name)
            question = (code, is_inner, names, repr(piece.data))
            if question not in self._rivals:
                candidates = list(self._candidates(piece, code, is_inner))
                best = max((candidate.evidence for candidate in candidates), default=None)
                self._rivals[question] = _Rivals([c for c in candidates if c.evidence == best])
            self._answers[key] = self._rivals[question].likeliest(piece.document.name)
        return self._answers[key]

    def _candidates(self, piece: Field, code: Code, is_inner: bool) -> Iterator[_Candidate]:
        named = code.named
        holder = piece if piece.parent is None else piece.parent
        # Code can reach a value through a variable, so a collection's own name counts too.
        guessed = {str(at.name) for at in (piece, holder) if at.children()}
        for key in sorted(named | guessed):
            is_asked_for = key in (words(code.printing) if is_inner else named)
            whole = is_asked_for or (key == piece.name and (key in named or bool(piece.children())))
            places: list[str | int] = [_ITEM if isinstance(piece.name, int) else piece.name]
            places += ([_WHOLE, _INSIDE] if piece.children() else [_WHOLE]) if whole else []
            shelves = filter(None, map(self._shelves(key).get, places))
            parts = {part.order: part for shelf in shelves for part in shelf.like(piece)}
            for _, part in sorted(parts.items()):
                if part.route[: len(code.scope)] != code.scope and "global" not in part.route:
                    continue
                if (key in named or not part.value.source.unknown) and agrees(piece, part.value):
                    candidate = _weighed(part, code)
                    evidence = candidate.evidence
                    # Any empty value equals an absent field, so equality says nothing there.
                    if piece or evidence.keys_are_in_template or evidence.keys_are_near:
                        yield candidate


def _weighed(part: _Part, code: Code) -> _Candidate:
    route = part.route
    inner = route[route.index("global") :] if "global" in route else route[len(code.scope) :]
    keys = [step for step in inner if isinstance(step, str)]
    evidence = _Evidence(
        not part.value.source.unknown,
        ".".join(keys) in _references(code.printing),
        ".".join(keys) in _references(code.around),
        code.named.issuperset(keys),
        words(code.template).issuperset(keys),
    )
    names = tuple(name.lower() for name in (*keys[:-1], part.item))
    nearness = (len(code.named.intersection(keys)), "global" not in route)
    return _Candidate(part, evidence, names, nearness)


def _references(code: str) -> list[str]:
    return re.findall(r"\.Values\.([\w.]+)", code)


def _scalars(value: Layered) -> Iterator[Scalar]:
    """Those that whatever the value renders as must hold too."""
    leaves = chain([value], (inner for route, inner in value.walk() if "$patch" not in route))
    sources = (leaf.source for leaf in leaves if leaf and not (leaf.is_mapping or leaf.is_list))
    return (at.node for at in sources if type(at.node) is Scalar and at.raw and not at.unknown)
