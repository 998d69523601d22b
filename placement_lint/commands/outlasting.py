"""Tells whether a stored result outlasts some edits: it does if they alter nothing that it saw."""

from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import NamedTuple

from placement_lint.cache.results import Results
from placement_lint.model.finding import Location
from placement_lint.model.gap import Gap
from placement_lint.model.result import Result
from placement_lint.render.reruns import Reruns, print_alike, reruns_of
from placement_lint.render.runs import Runs
from placement_lint.sources.imprints import Imprint, Imprints
from placement_lint.sources.recording import Recording
from placement_lint.sources.snapshot import Snapshot


class Seen(NamedTuple):
    """What a check saw of its files and of their builds."""

    questions: str
    files: Mapping[str, Imprint | None]
    reruns: Reruns


def seen_for(result: Result, state: Recording, but: Container[str | None]) -> Seen:
    """The result is to outlast no edit to the files in `but`."""
    imprints, opened = Imprints(pointed_into={*_pointed_into(result)}), state.opened
    files = {path: imprints.of(text) for path, text in opened.items() if path not in but}
    reruns = reruns_of(Runs.of(state.memory), opened, imprints)
    return Seen(imprints.questions(), files, reruns)


def outlasts(seen: Seen, snapshot: Snapshot, edited: Collection[str], kept: Results) -> bool:
    imprints = Imprints(seen.questions)
    fits = all(imprints.fits(snapshot.open(path), seen.files.get(path)) for path in edited)
    return fits and print_alike(seen.reruns, snapshot, edited, imprints, kept)


def _pointed_into(value: object) -> Iterator[str | None]:
    """The files of which it gives a line."""
    if isinstance(value, Location | Gap):
        yield value.path
    elif isinstance(value, tuple):
        for item in value:
            yield from _pointed_into(item)
    elif is_dataclass(value):
        yield from _pointed_into(tuple(getattr(value, one.name) for one in fields(value)))
