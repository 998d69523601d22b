"""The result of a whole check, stored with all that it asked of the files."""

import json
import os
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, cast

from placement_lint.cache.folder import cache_folder
from placement_lint.cache.results import Results, key_of
from placement_lint.cache.values import as_data, reader
from placement_lint.engine.plugins import distributions, has_plugins
from placement_lint.model.options import Options
from placement_lint.model.result import Result
from placement_lint.render.programs import PROGRAMS, identity
from placement_lint.sources.recording import OPEN, Calls, Recording, agrees, edited
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot

T = TypeVar("T")

FEWEST_FILES = 100
"""A smaller tree is checked as quickly as its result is looked up."""


def can_be_stored(snapshot: Snapshot, options: Options) -> bool:
    """Another distribution's rule may read anything."""
    does_more = options.fixing or options.write_baseline or options.with_explanation
    return not (does_more or snapshot.buffers or has_plugins())


class _Entry(NamedTuple):
    """A line of JSON each, so that a look-up decodes only what it needs."""

    calls: bytes
    result: bytes
    seen: bytes = b"null"


class StoredCheck:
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

    def find(self, *states: Snapshot) -> Result | None:
        """The result of one state, if each of these looks to a check as that one did."""
        if (entry := self._entry(None)) is None:
            return None
        calls: Calls = json.loads(entry.calls)
        edits: list[list[str]] = []
        for state in states:
            paths = edited(state, calls)
            if paths is None or (paths and not self._outlasts(entry, state, paths)):
                return None
            edits.append(paths)
        if edits[0]:  # Or else every later run would look into these edits again.
            calls[OPEN] |= {path: states[0].open(path).digest for path in edits[0]}
            self._put(None, entry._replace(calls=_encoded(calls)))
        return _decoded(Result, entry.result)

    def keep(self, result: Result, state: Recording, but: Container[str | None] = ()) -> None:
        """It may outlast edits, though none to the files in `but`."""
        if len(state.opened) >= FEWEST_FILES:
            from placement_lint.commands.outlasting import seen_for

            result = _for_reports(result)
            self._put(
                None, _Entry(*map(_encoded, (state.calls, result, seen_for(result, state, but))))
            )

    def find_change(self, outline: object, *states: Snapshot) -> Result | None:
        """The result of comparing just these states."""
        entry = self._entry(outline)
        is_same = entry and all(map(agrees, states, json.loads(entry.calls)))
        return _decoded(Result, entry.result) if entry and is_same else None

    def keep_change(self, outline: object, result: Result, *states: Recording) -> None:
        if len(states[0].opened) >= FEWEST_FILES:
            calls = [state.calls for state in states]
            self._put(outline, _Entry(_encoded(calls), _encoded(_for_reports(result))))

    def _entry(self, change: object) -> _Entry | None:
        data = self._results.get(key_of(self._key, change))
        return None if data is None else _Entry(*data.split(b"\n"))

    def _put(self, change: object, entry: _Entry) -> None:
        self._results.put(key_of(self._key, change), b"\n".join(entry))
        self._results.trim()

    def _outlasts(self, entry: _Entry, state: Snapshot, paths: list[str]) -> bool:
        from placement_lint.commands.outlasting import Seen, outlasts

        return outlasts(_decoded(Seen, entry.seen), state, paths, self._results)


def _encoded(value: object) -> bytes:
    return json.dumps(value, default=as_data).encode()


def _decoded(kind: type[T], line: bytes) -> T:
    value: T = reader(cast(Any, kind))(json.loads(line))
    return value


def _for_reports(result: Result) -> Result:
    """They only say that there is a fix."""
    findings = (
        replace(one, fix=one.fix and replace(one.fix, edits=()), former=())
        for one in result.findings
    )
    return replace(result, findings=tuple(findings))


def _stamps(folder: str) -> Iterator[tuple[str, int, int, int]]:
    """For files that are replaced and not edited. No one can set a file's change time."""
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            if not entry.is_dir():
                status = entry.stat()
                yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            elif entry.name not in ("__pycache__", "examples"):
                yield from _stamps(entry.path)
