"""Tells whether a stored result outlasts some edits: it does if they alter nothing that it saw."""

import json
import re
from collections.abc import Collection, Container

from placement_lint.cache.results import Results
from placement_lint.cache.values import reader
from placement_lint.render.reruns import Reruns, print_alike, reruns_of
from placement_lint.render.runs import Runs
from placement_lint.sources.imprints import Imprint, Imprints
from placement_lint.sources.recording import Recording
from placement_lint.sources.snapshot import Snapshot


def seen_by(recording: Recording, but: Container[str | None]) -> str:
    """What a check saw of its files and their builds, as JSON. It outlasts no edit to `but`."""
    imprints, opened = Imprints(), recording.opened
    files = {path: imprints.of(text) for path, text in opened.items() if path not in but}
    reruns = reruns_of(Runs.of(recording.memory), opened, imprints)
    return json.dumps([imprints.questions(), files, reruns])


def outlasts(
    result: str, seen: bytes, snapshot: Snapshot, edited: Collection[str], kept: Results
) -> bool:
    """`result` is as JSON, and `seen` what its check saw."""
    questions, files, reruns = json.loads(seen)
    imprints = Imprints(questions)
    for path in edited:
        earlier = reader(Imprint | None)(files.get(path))
        if not imprints.fits(snapshot.open(path), earlier, _names_a_line(result, path)):
            return False
    return print_alike(reader(Reruns)(reruns), snapshot, edited, imprints, kept)


def _names_a_line(result: str, path: str) -> bool:
    """As a field, or in a sentence."""
    return re.search(rf'{re.escape(json.dumps(path)[1:-1])}(", |:)\d', result) is not None
