"""Runs of kustomize as data, so that they can be made again on edited files with no plan."""

from collections.abc import Collection, Mapping
from contextlib import closing
from typing import NamedTuple

from placement_lint.cache.results import Results
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runs import BUILT, Outcome, Runs
from placement_lint.sources.imprints import Imprint, Imprints
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.text import Text

_UNFINISHED = Outcome([], "it did not come to an end, which no other run repeats")


class _Input(NamedTuple):
    """A copy of the file at `path`, or else `data`, one character to a byte."""

    name: str
    path: str = ""
    data: str = ""


class _Printed(NamedTuple):
    digest: str
    imprint: Imprint | None


class _Rerun(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    inputs: tuple[int, ...]
    links: Mapping[str, str]
    printed: tuple[int, ...]
    failure: str


class Reruns(NamedTuple):
    """Runs have most of their inputs and output in common, and give them by number."""

    inputs: tuple[_Input, ...]
    printed: tuple[_Printed, ...]
    runs: tuple[_Rerun, ...]


def reruns_of(runs: Runs, opened: Mapping[str, Text], imprints: Imprints) -> Reruns:
    """Those of the state that has `opened` these files. Any other file is a download."""
    inputs: dict[tuple[str, bytes | Text], int] = {}
    printed: dict[str, int] = {}
    reruns = []
    for (key, copies), (program, arguments, files, links) in runs.on_copies.items():
        if all(opened.get(copy.path, copy) is copy for copy in copies):
            given = tuple(inputs.setdefault(pair, len(inputs)) for pair in files.items())
            texts, failure = runs.outcomes.get(key, _UNFINISHED)
            made = tuple(printed.setdefault(text, len(printed)) for text in texts)
            reruns.append(_Rerun(program, arguments, given, links, made, failure))
    documents = (runs.printed(BUILT, text) for text in printed)
    return Reruns(
        tuple(_input(name, file, opened) for name, file in inputs),
        tuple(_Printed(text.digest, imprints.of(text)) for text in documents),
        tuple(reruns),
    )


def _input(name: str, file: bytes | Text, opened: Mapping[str, Text]) -> _Input:
    if isinstance(file, Text) and file.path in opened:
        return _Input(name, path=file.path)
    return _Input(name, data=(file.data if isinstance(file, Text) else file).decode("latin-1"))


def print_alike(
    reruns: Reruns, snapshot: Snapshot, edited: Collection[str], imprints: Imprints, kept: Results
) -> bool:
    """Whether each run that reads an edited file prints what fits its earlier output."""
    changed = {number for number, one in enumerate(reruns.inputs) if one.path in edited}
    due = [run for run in reruns.runs if not changed.isdisjoint(run.inputs)]
    if not due:
        return True
    from placement_lint.render.runner import Runner

    def files(run: _Rerun) -> list[tuple[str, bytes | Text]]:
        inputs = (reruns.inputs[number] for number in run.inputs)
        return [(n, snapshot.open(p) if p else data.encode("latin-1")) for n, p, data in inputs]

    def fits(text: Text, earlier: _Printed) -> bool:
        return text.digest == earlier.digest or imprints.fits(text, earlier.imprint)

    with closing(Runner(kept, snapshot.memory)) as runner:
        started = [
            runner.start(r.program, *r.arguments, files=files(r), links=r.links) for r in due
        ]
        pairs: set[tuple[str, int]] = set()
        for run, future in zip(due, started, strict=True):
            try:
                texts, failure = future.result(), ""
            except NotRenderedError as refusal:
                texts, failure = [], str(refusal)
            if (len(texts), failure) != (len(run.printed), run.failure):
                return False
            pairs.update(zip(texts, run.printed, strict=True))
    return all(fits(Text(BUILT, text), reruns.printed[number]) for text, number in pairs)
