"""The result of a whole check, stored with every answer that the files gave it."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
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
from placement_lint.sources.recording import Answers, agrees
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot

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

    def find(self, case: object, *states: Snapshot, changed: Iterable[str] = ()) -> Result | None:
        """The result, if each of the states gives the answers that led to it."""
        if (data := self._results.get(key_of(self._key, case))) is None:
            return None
        answers, _, result = data.partition(b"\n")
        given: list[Answers] = json.loads(answers)
        if not all(agrees(*pair, changed) for pair in zip(states, cycle(given))):
            return None
        found: Result = reader(Result)(json.loads(result))
        return found

    def keep(self, case: object, result: Result, *answers: Answers) -> None:
        """`answers` are those of each state, or one set for them all."""
        if len(answers[0].get("read_file", ())) >= FEWEST_FILES:
            result = replace(result, findings=tuple(map(_for_reports, result.findings)))
            text = f"{json.dumps(answers)}\n{json.dumps(result, default=as_data)}"
            self._results.put(key_of(self._key, case), text.encode())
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
