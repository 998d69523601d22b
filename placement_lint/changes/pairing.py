"""Finds what things have become."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import count
from typing import TypeVar

from placement_lint.model.document import Document
from placement_lint.model.origins import deploying_files

T = TypeVar("T", bound=Hashable)

Naming = Callable[[str], str]
"""Gives the path that a file has today."""


def predecessors(
    before: Iterable[tuple[T, Sequence[Hashable]]], after: Iterable[tuple[T, Sequence[Hashable]]]
) -> dict[T, T]:
    """For each later thing, the earlier one that it was. None is taken twice.

    Each thing comes with its marks, the most telling first, and None for one that it lacks.
    """
    old, new, found = dict(before), dict(after), dict[T, T]()
    for rank in count():
        waiting: dict[Hashable, deque[T]] = defaultdict(deque)
        for thing, marks in old.items():
            if rank < len(marks):
                waiting[marks[rank]].append(thing)
        if not waiting:
            break
        for thing, marks in list(new.items()):
            if marks[rank] is not None and waiting.get(marks[rank]):
                found[thing] = waiting[marks[rank]].popleft()
                del old[found[thing]], new[thing]
    return found


def deployers(document: Document, today: Naming) -> tuple[str, ...]:
    return tuple(map(today, deploying_files(document)))
