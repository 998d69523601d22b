"""Finds the files that a change has moved."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

from placement_lint.sources.text import decode

_RENAME_LIKENESS, _COMPARED_BYTES = 0.5, 1 << 20
_COMMON_FEATURE, _LIKELIEST = 32, 5  # These keep the search linear.


def renames(
    gone: dict[str, bytes], added: set[str], read: Callable[[str], bytes]
) -> list[tuple[str, str]]:
    """Pairs files by their words, which outlast reformatting; among equals, by their paths."""
    words = {path: _words(data) for path, data in gone.items()}
    holders = defaultdict(list)
    for path in sorted(words):
        for feature in words[path] | _endings(path):
            holders[feature].append(path)
    pairs = []
    for new in added if gone else ():
        own, endings = _words(read(new)), _endings(new)
        telling = (holders.get(feature, ()) for feature in own | endings)
        votes = Counter(old for paths in telling if len(paths) <= _COMMON_FEATURE for old in paths)
        for old in sorted(votes, key=lambda path: (-votes[path], path))[:_LIKELIEST]:
            likeness = 2 * len(own & words[old]) / (len(own) + len(words[old]) or 1)
            if likeness >= _RENAME_LIKENESS:
                pairs.append((-likeness, -len(endings & _endings(old)), old, new))
    moves, taken = [], set[str]()
    for _, _, old, new in sorted(pairs):
        if taken.isdisjoint((old, new)):
            moves.append((old, new))
            taken |= {old, new}
    return moves


def _words(data: bytes) -> set[str]:
    words = re.findall(r"\w[\w./-]*", decode(data[:_COMPARED_BYTES]))
    return {*words, *map(" ".join, pairwise(words))}


def _endings(path: str) -> set[str]:
    return {f"/{path}"[slash.start() :] for slash in re.finditer("/", f"/{path}")}
