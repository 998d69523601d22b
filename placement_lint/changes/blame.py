"""Finds the changed line behind a new problem, since a pull request shows no other."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from placement_lint.changes.before_after import BeforeAfter, WorkloadChange
from placement_lint.changes.causes import PossibleCause, possible_causes
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.engine.judging import RuleProblem
from placement_lint.model.finding import Location
from placement_lint.model.origins import inputs_of
from placement_lint.model.paths import beside
from placement_lint.model.tree import Span
from placement_lint.rule_api import Field, Placement
from placement_lint.sources.excerpts import Excerpts
from placement_lint.sources.file_names import is_terraform_name
from placement_lint.sources.revision import Hunk, Revision
from placement_lint.sources.scan import KUSTOMIZATION_NAMES

_WORD = re.compile(r"[\w./-]+")
_CHANGED, _REMOVED = "this changed", "lines were removed below this one"


class Deletion(NamedTuple):
    path: str


Cause = Location | Deletion


class Blame:
    def __init__(self, today: Analysis, revision: Revision, changes: BeforeAfter) -> None:
        self._config, self._revision, self._changes = today.config.path, revision, changes
        self._excerpts = Excerpts(today.scope.snapshot)
        self._mentions = cache(self._changed_mentions)
        self._earlier_lines = cache(lambda path: revision.earlier_text(path).split("\n"))
        self._kustomizations = sorted(
            path for path in revision.changed if posixpath.basename(path) in KUSTOMIZATION_NAMES
        )
        # A dump that lies untracked in the working tree is part of no pull request.
        self._untracked = {
            pool.at.span.path
            for path, inventory in today.nodes.items()
            if not revision.holds(path)
            for pool in inventory.pools
        }

    def cause(self, judged: RuleProblem) -> Cause | None:
        """None if the problem stands on a changed line itself, or if no change can be named."""
        own = source_of(judged.problem.at).field
        if self._revision.touches(own.span):
            is_on_it = own.span.line in self._revision.changed_lines(own.span.path)
            return self._written(own) if judged.problem.strands and not is_on_it else None
        subject = judged.subject
        change = self._changes.of.get(subject) if isinstance(subject, Placement) else None
        fields = list(possible_causes(judged, change))
        causes = (self._removed(at) if earlier else self._written(at) for at, earlier in fields)
        return (
            next(filter(None, causes), None)
            or self._deployed(judged, change, fields)
            or (self._withdrawn(change) if change and judged.problem.strands else None)
        )

    def _written(self, at: Field) -> Location | None:
        """The part of a field of today that the change wrote."""
        field = source_of(at).field
        path, revision = field.span.path, self._revision
        if not revision.touches(field.span) or path in self._untracked:
            return None
        while field.span.line not in revision.changed_lines(path):
            inner = next((c for c in field.children() if revision.touches(c.span)), None)
            if inner is None:
                break
            field = inner
        hunk = next(h for h in revision.hunks(path) if h.lines.stop > field.span.line)
        if not hunk.new:
            return self._line(path, hunk, 0)
        return self._excerpts.locate(field, _CHANGED)

    def _removed(self, at: Field) -> Cause | None:
        """What stands where the change took out a field of the earlier state."""
        span, revision = source_of(at).field.span, self._revision
        if span.path in revision.deleted:
            return Deletion(span.path)
        path = revision.name_today(span.path)
        for hunk in revision.hunks(path):
            if hunk.old and hunk.old.start <= span.end_line and span.line < hunk.old.stop:
                return self._line(path, hunk, max(span.line - hunk.old.start, 0))
        return None

    def _line(self, path: str, hunk: Hunk, offset: int) -> Location:
        """The line is not quoted, since nothing says what else it holds."""
        number = hunk.lines[min(offset, len(hunk.lines) - 1)]
        text = "".join(self._excerpts.lines(path)[number - 1 : number]).rstrip()
        span = Span(path, number, len(text) - len(text.lstrip()) + 1, number, len(text) + 1)
        return Location(*span, _CHANGED if hunk.new else _REMOVED)

    def _deployed(
        self, judged: RuleProblem, change: WorkloadChange | None, fields: list[PossibleCause]
    ) -> Location | None:
        """No field changed, so it is the choice of files that did: what is deployed, and how."""
        involved = [judged.problem.at, *(cause.at for cause in fields)]
        origins = filter(None, (at.document.outermost.origin for at in involved))
        today = self._revision.name_today
        entry_points = [today(p) for o in origins for p in reversed(o.entry_points)]
        files = dict.fromkeys(source_of(at).field.span.path for at in involved)
        for path in dict.fromkeys(entry_points + self._kustomizations) if entry_points else ():
            if found := next(filter(None, map(self._mentions(path).get, _routes(files))), None):
                return found
        if change is None or not change.losses:
            return None
        for path in (*entry_points, self._config or ""):
            for hunk in self._revision.hunks(path):
                return self._line(path, hunk, 0)
        return self._among_inputs(change, involved)

    def _among_inputs(self, change: WorkloadChange, involved: list[Field]) -> Location | None:
        """A template's code, a variable, or a value that is only looped over is behind no field."""
        revision = self._revision
        inputs = sorted({revision.name_today(p) for at in involved for p in inputs_of(at.document)})
        charts = tuple("".join(p.rpartition("templates/")[:2]) for p in inputs if "templates/" in p)
        paths = [*inputs, *(path for path in sorted(revision.changed) if path.startswith(charts))]
        values = (value for demand in change.after.aims for value in demand.values if value)
        names = map(re.escape, (*(used.pool.name for used in change.losses), *values))
        clue = re.compile("|".join((*names, "toleration|taint|nodeselector|affinity")), re.I)
        hunks = [(path, hunk) for path in dict.fromkeys(paths) for hunk in revision.hunks(path)]
        telling = [pair for pair in hunks if any(clue.search(s) for _, s in self._sides(*pair))]
        return next((self._line(path, hunk, 0) for path, hunk in telling or hunks), None)

    def _sides(self, path: str, hunk: Hunk) -> Iterator[tuple[int, str]]:
        """The added lines and the removed ones, each with its offset in the hunk."""
        old, new = self._earlier_lines(path), self._excerpts.lines(path)
        for lines, numbers in ((new, hunk.new), (old, hunk.old)):
            yield from enumerate(lines[numbers.start - 1 : numbers.stop - 1] if numbers else ())

    def _withdrawn(self, change: WorkloadChange) -> Cause | None:
        """Where Terraform had a label value that the pod selects, the only sign of such nodes."""
        values = (value for demand in change.after.aims for value in demand.values)
        return next(filter(None, map(self._terraform_words.get, values)), None)

    @cached_property
    def _terraform_words(self) -> dict[str, Cause]:
        """The words that the change takes out of Terraform files."""
        revision, words = self._revision, dict[str, Cause]()
        for former in sorted(filter(is_terraform_name, revision.replaced)):
            path, text = revision.name_today(former), revision.snapshot.text(former)
            if former in revision.deleted:
                words |= dict.fromkeys(_WORD.findall(text), Deletion(former))
            lines = text.split("\n")
            for hunk in revision.hunks(path):
                for offset, number in enumerate(hunk.old):
                    cause = self._line(path, hunk, offset)
                    words |= dict.fromkeys(_WORD.findall(lines[number - 1]), cause)
        return words

    def _changed_mentions(self, path: str) -> dict[str, Location]:
        """The files and folders that a file's added and removed lines name."""
        mentions: dict[str, Location] = {}
        for hunk in self._revision.hunks(path):
            for offset, line in self._sides(path, hunk):
                for word in _WORD.findall(line):
                    mentions.setdefault(beside(path, word), self._line(path, hunk, offset))
        return mentions


def _routes(files: Iterable[str]) -> Iterator[str]:
    """Each file, and the folders through which it could be included."""
    for file in files:
        yield file
        yield from map(str, PurePosixPath(file).parents[:-1])
