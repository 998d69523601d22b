"""The result of a whole check, stored with every answer that the files gave it.

An entry is three lines of JSON: the answers, the result, and what was seen of each file's content.
"""

import json
import os
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property
from importlib import import_module
from itertools import cycle

from placement_lint.cache.folder import cache_folder
from placement_lint.cache.results import Results, key_of
from placement_lint.cache.values import as_data, reader
from placement_lint.engine.plugins import distributions, has_plugins
from placement_lint.model.finding import Finding
from placement_lint.model.options import Options
from placement_lint.model.result import Result
from placement_lint.render.programs import PROGRAMS, identity
from placement_lint.sources.recording import OPEN, Answers, Recording, edited
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot

_NOTHING = b"null"
FEWEST_FILES = 100
"""A smaller tree is checked as quickly as its result is looked up."""


def can_be_stored(snapshot: Snapshot, options: Options) -> bool:
    """Another distribution's rule may read anything."""
    does_more = options.fixing or options.write_baseline or options.with_explanation
    return not (does_more or snapshot.buffers or has_plugins())


class StoredCheck:
    """A `case` is whatever else a result depends on."""

    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        self._scope, self._options = Scope(snapshot, options.paths, options.context), options
        self._cache = cache_folder(options.cache_dir)
        self._results = Results(self._cache)

    @cached_property
    def _key(self) -> str:
        options = replace(self._options, since=self._options.since and "REF", progress=None)
        flags = [repr(getattr(options, one.name)) for one in fields(options)]
        snapshot = self._scope.snapshot
        places = list(map(str, (snapshot.directory, snapshot.root, self._scope.repository)))
        programs = [
            identity(name, snapshot.memory) for name in PROGRAMS if options.render != "never"
        ]
        own = (
            import_module(name).__path__[0] for name in ("placement_lint", "placement_lint.rules")
        )
        stamps = [sorted(_stamps(folder)) for folder in (*own, str(self._cache / "downloads"))]
        return key_of("check", flags, places, programs, stamps, sys.version, distributions())

    def find(self, case: object, *states: Snapshot) -> Result | None:
        """The result, if each of the states shows all that led to it."""
        key = key_of(self._key, case)
        if (data := self._results.get(key)) is None:
            return None
        answers, result, seen = data.split(b"\n")
        given: list[Answers] = json.loads(answers)
        edits: list[list[str]] = []
        for state, own in zip(states, cycle(given)):
            paths = edited(state, own)
            if paths is None or (paths and not self._outlasts(result, seen, state, paths)):
                return None
            edits.append(paths)
        if edits[0]:  # Or else every later run would look into these edits again.
            given[0][OPEN] |= {path: states[0].open(path).digest for path in edits[0]}
            self._results.put(key, b"\n".join((json.dumps(given).encode(), result, seen)))
        found: Result = reader(Result)(json.loads(result))
        return found

    def _outlasts(self, result: bytes, seen: bytes, state: Snapshot, paths: list[str]) -> bool:
        from placement_lint.commands.edits import outlasts

        return seen != _NOTHING and outlasts(result.decode(), seen, state, paths, self._results)

    def keep(
        self, case: object, result: Result, *states: Recording, but: Container[str | None] = ()
    ) -> None:
        """The result of one state may outlast edits, though none to the files in `but`."""
        if len(states[0].opened) < FEWEST_FILES:
            return
        from placement_lint.commands.edits import seen_by

        result = replace(result, findings=tuple(map(_for_reports, result.findings)))
        lines = (
            json.dumps([state.answers for state in states]).encode(),
            json.dumps(result, default=as_data).encode(),
            seen_by(states[0], but).encode() if len(states) == 1 else _NOTHING,
        )
        self._results.put(key_of(self._key, case), b"\n".join(lines))
        self._results.trim()


def _for_reports(finding: Finding) -> Finding:
    """They only say that there is a fix."""
    return replace(finding, fix=finding.fix and replace(finding.fix, edits=()), former=())


def _stamps(folder: str) -> Iterator[tuple[str, int, int, int]]:
    """For files that are replaced and not edited. No one can set a file's change time."""
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            if not entry.is_dir():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            elif entry.name not in ("__pycache__", "examples"):
                yield from _stamps(entry.path)
