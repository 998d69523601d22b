"""Which of a chart's values a piece of template code printed."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from placement_lint.model.document import Field
from placement_lint.model.tree import Node
from placement_lint.render.helm.outline import words
from placement_lint.render.merging import Layered, Route
from placement_lint.render.tracing import Found, agrees
from placement_lint.sources.documents import embedded_documents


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


class _Likelihood(NamedTuple):
    """That a value is the one printed, strongest evidence first."""

    is_literal: bool
    printed_by_name: bool
    chosen_by_name: bool
    keys_are_near: bool
    keys_are_in_template: bool
    likeness_to_object: int
    near_keys: int
    is_local: bool


class ValueIndex:
    def __init__(self, values: Layered) -> None:
        self._values = values
        self._answers: dict[tuple[Node, Route], Found | None] = {}

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[Route, Layered]]]:
        index: dict[str, list[tuple[Route, Layered]]] = {}
        for route, value in self._values.walk():
            index.setdefault(str(route[-1]), []).append((route, value))
        return index

    def printed_as(self, piece: Field, code: Code, is_inner: bool) -> Found | None:
        """The likeliest value that equals `piece`. It is not sure if another is as likely.

        A piece `is_inner` when it is only a part of what the code printed.
        """
        key = (piece.document.root, piece.route)
        if key not in self._answers:
            candidates = list(self._candidates(piece, code, is_inner))
            best = max((likelihood for likelihood, _ in candidates), default=None)
            tied = [value for likelihood, value in candidates if likelihood == best]
            places = {value.source.span for value in tied}
            self._answers[key] = Found(tied[0], len(places) == 1) if tied else None
        return self._answers[key]

    def _candidates(
        self, piece: Field, code: Code, is_inner: bool
    ) -> Iterator[tuple[_Likelihood, Layered]]:
        named = code.named
        holder = piece if piece.parent is None else piece.parent
        # Code can reach a value through a variable, so a collection's own name counts too.
        guessed = {str(at.name) for at in (piece, holder) if at.children()}
        for key in sorted(named | guessed):
            is_asked_for = key in (words(code.printing) if is_inner else named)
            whole = is_asked_for or (key == piece.name and (key in named or bool(piece.children())))
            for route, value in self._by_key.get(key, ()):
                if route[: len(code.scope)] != code.scope and "global" not in route:
                    continue
                for part in _parts(value, piece, whole):
                    if (key in named or not part.source.unknown) and agrees(piece, part):
                        likelihood = self._weigh(route, part, piece, code)
                        # Any empty value equals an absent field, so equality says nothing there.
                        if piece or likelihood.keys_are_in_template or likelihood.keys_are_near:
                            yield likelihood, part

    def _weigh(self, route: Route, value: Layered, piece: Field, code: Code) -> _Likelihood:
        inner = route[route.index("global") :] if "global" in route else route[len(code.scope) :]
        keys = [step for step in inner if isinstance(step, str)]
        reference = re.compile(rf"\.Values\.{re.escape('.'.join(keys))}(?![\w.])")
        # An item of a list of components is known by its `name`.
        names = [*keys[:-1], self._values.at(route[:-1])["name"].source.raw]
        return _Likelihood(
            not value.source.unknown,
            bool(reference.search(code.printing)),
            bool(reference.search(code.around)),
            code.named.issuperset(keys),
            words(code.template).issuperset(keys),
            sum(len(name) for name in names if name.lower() in piece.document.name),
            len(code.named.intersection(keys)),
            "global" not in route,
        )


def _parts(value: Layered, piece: Field, whole: bool) -> Iterator[Layered]:
    """The parts of a value that could stand where `piece` does."""
    if whole:
        if piece.children() and (documents := embedded_documents(value.source)):
            yield Layered(documents[0].top)
        yield value
    if isinstance(piece.name, int):
        yield from value.items()
    elif value[piece.name]:
        yield value[piece.name]
