"""Places evaluated values at the literals that they most likely came from.

jsonnet keeps no positions. A value is sought as `key: value`, then as a bare string. Among equal
literals, the one that stands among its siblings wins.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from placement_lint.model.tree import Mapping, Node, Plain, Scalar, Sequence, Span
from placement_lint.sources import limits

_TOKEN = re.compile(
    r"""(?://|#).*|/\*[\s\S]*?\*/|\|\|\|[\s\S]*?\|\|\||"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
    r"|[\w.]+|\+?:{1,3}|\S"
)
_NEAR = 8
_FARTHEST_KEY = 40
_MOST_CANDIDATES = 200


class _Pair(NamedTuple):
    key: Span
    value: Span


class Literals:
    """Those of one file."""

    def __init__(self, path: str, text: str) -> None:
        self.pairs: dict[tuple[str, str], list[_Pair]] = {}
        self.strings: dict[str, list[_Pair]] = {}
        self.keys: dict[str, list[Span]] = {}
        tokens = [*_tokens(path, text), *[("", Span(path, 1, 1, 1, 1))] * 2]
        for (word, at), (sign, _), (value, end) in zip(
            tokens, tokens[1:], tokens[2:], strict=False
        ):
            if sign.endswith(":"):
                self.keys.setdefault(_unquoted(word), []).append(at)
                self.pairs.setdefault((_unquoted(word), _unquoted(value)), []).append(
                    _Pair(at, end)
                )
            if word.startswith(("'", '"')):
                self.strings.setdefault(_unquoted(word), []).append(_Pair(at, at))


def _tokens(path: str, text: str) -> Iterator[tuple[str, Span]]:
    line, line_start, position = 1, 0, 0
    for match in _TOKEN.finditer(text):
        if breaks := text.count("\n", position, match.start()):
            line, line_start = line + breaks, text.rfind("\n", position, match.start()) + 1
        position, column = match.start(), match.start() - line_start + 1
        if not match[0].startswith(("//", "#", "/*", "|||")):
            yield match[0], Span(path, line, column, line, column + len(match[0]))


def _unquoted(token: str) -> str:
    return token[1:-1] if token.startswith(("'", '"')) else token


class LiteralFinder:
    """`files` start with the one that was evaluated. What is found in none is at `nowhere`."""

    def __init__(self, files: list[Literals], nowhere: Span) -> None:
        self._files = files
        self._nowhere = nowhere

    def tree(self, value: Plain) -> Node:
        """Raises `RecursionError` for one that is nested more deeply than a file may be."""
        return self._entry("", value, self._nowhere, 0)[1]

    def _entry(self, name: str, value: Plain, near: Span, depth: int) -> tuple[Span, Node]:
        """The span of its key, and the value."""
        if depth > limits.DEPTH:
            raise RecursionError
        if isinstance(value, dict):
            near = self._anchor(value, near)
            entries = {
                key: self._entry(key, inner, near, depth + 1) for key, inner in value.items()
            }
            at = self._head(name, entries.values(), near)
            return at, Mapping(at, entries, flow=True)
        if isinstance(value, list):
            items = [self._entry("", item, near, depth + 1) for item in value]
            at = self._head(name, items, near)
            return at, Sequence(at, [item for _, item in items], flow=True)
        text = _text(value)
        found = self._pairs(name, value)
        if not found and isinstance(value, str):
            strings = (file.strings.get(text, []) for file in self._files)
            found = next(filter(None, strings), [])[:_MOST_CANDIDATES]
        nowhere = _Pair(self._nowhere, self._nowhere)
        key, span = min(found, key=lambda pair: _distance(pair.key, near), default=nowhere)
        return key, Scalar(span, value, text, '"' if isinstance(value, str) else "")

    def _pairs(self, name: str, value: Plain) -> list[_Pair]:
        if isinstance(value, dict | list):
            return []
        sought = (name, _text(value))
        return [pair for f in self._files for pair in f.pairs.get(sought, ())][:_MOST_CANDIDATES]

    def _anchor(self, mapping: dict[str, Plain], near: Span) -> Span:
        """Where its rarest entry stands, with the most of the others around it."""
        known = [pairs for name, value in mapping.items() if (pairs := self._pairs(name, value))]

        def rank(pair: _Pair) -> tuple[int, float]:
            around = (any(_distance(p.key, pair.key) <= _NEAR for p in pairs) for pairs in known)
            return -sum(around), _distance(pair.key, near)

        rarest = min(known, key=len) if known else []
        return min(rarest, key=rank).key if rarest else near

    def _head(self, name: str, parts: Iterable[tuple[Span, Node]], near: Span) -> Span:
        """A collection is at its key, if that is just above its parts; else at the first part."""
        placed = [Span(*key[:3], *node.span[3:]) for key, node in parts if key != self._nowhere]
        middle = min(placed, key=lambda span: _distance(span, near), default=near)
        first = min((span for span in placed if _distance(span, middle) <= _NEAR), default=near)
        keys = [key for file in self._files for key in file.keys.get(name, ())]
        close = [key for key in keys if _distance(key, first) <= _FARTHEST_KEY]
        if not placed:
            return min(close, key=lambda key: _distance(key, first), default=self._nowhere)
        return max((key for key in close if key <= first), default=first)


def _text(value: Plain) -> str:
    return value if isinstance(value, str) else "null" if value is None else str(value).lower()


def _distance(one: Span, other: Span) -> float:
    return abs(one.line - other.line) if one.path == other.path else float("inf")
