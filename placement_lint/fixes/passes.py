"""`--fix` and `--diff`: makes the fixes in memory, lints the outcome, and only then writes it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from tempfile import TemporaryDirectory
from typing import NamedTuple

from placement_lint.edits import apply_fixes
from placement_lint.edits.patch import patch
from placement_lint.engine.review import Review, is_shown, result_of
from placement_lint.engine.run import Run
from placement_lint.fixes.drafts import drafted
from placement_lint.model.edit import Fix
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.prose import counted
from placement_lint.model.result import Result
from placement_lint.sources.snapshot import RefusedFileError, Snapshot
from placement_lint.sources.writing import write_whole

_MOST_PASSES = 20


class _Repair(NamedTuple):
    """Under `--since`, the file to edit need not be the one that the finding points at."""

    finding: Finding
    fix: Fix
    path: str

    @property
    def key(self) -> tuple[str, ...]:
        """What stays the same while other fixes move the lines."""
        return self.path, *_fault(self.finding)

    @property
    def is_cure(self) -> bool:
        """Whether the workload cannot run as it is, so that the fix cannot make it worse."""
        return self.fix.safe or self.finding.strands or self.finding.severity is Severity.ERROR


def fix(first: Review, lint: Callable[[Run], Review]) -> tuple[Review, Result]:
    """The review of the files as they now stand on disk, and the result to report."""
    with ExitStack() as copies:
        fixer = _Fixer(first, lint, copies)
        fixer.settle()
        if first.run.options.diff:
            text = "".join(fixer.patches())
            return first, replace(fixer.result(first), patch=text)
        last = fixer.write()
        return last, replace(fixer.result(last), fixed=fixer.made.total())


class _Fixer:
    def __init__(self, first: Review, lint: Callable[[Run], Review], copies: ExitStack) -> None:
        self._first = self._last = first
        self._run, self._lint, self._copies = first.run, lint, copies
        self._originals: dict[str, bytes] = {}
        self._drafts: dict[str, bytes] = {}
        self._declined: set[tuple[str, ...]] = set()
        self._reasons: dict[str, str] = {}
        self.made: Counter[str] = Counter()

    def settle(self) -> None:
        """One fix may uncover a fault, or stand in another's way, so this takes several passes."""
        for _ in range(_MOST_PASSES):
            drafts, repairs = self._edit(self._wanted())
            if not repairs:
                return
            scratch = self._copies.enter_context(TemporaryDirectory(prefix="placement-lint-"))
            after = self._lint(drafted(self._first.analysis, drafts, scratch))
            objections = list(_objections(repairs, self._last, after))
            for repair, reason in objections:
                self._decline(repair, reason)
            if not objections:
                self._last, self._drafts = after, drafts
                self.made.update(repair.path for repair in repairs)

    def _wanted(self) -> list[_Repair]:
        """Cures go first and alone, so that what they uncover is not held against other fixes."""
        run, wanted = self._run, []
        for repair in _repairs(self._last.reported):
            allowed = repair.fix.safe or run.options.unsafe_fixes
            if not allowed or not is_shown(run, repair.finding) or repair.key in self._declined:
                continue
            if repair.path in run.snapshot.buffers:
                self._decline(repair, "it is not a file")
            elif not run.is_asked_about(repair.path):
                self._decline(repair, "it is outside the paths given")
            else:
                wanted.append(repair)
        return [repair for repair in wanted if repair.is_cure] or wanted

    def _decline(self, repair: _Repair, reason: str) -> None:
        self._declined.add(repair.key)
        self._reasons.setdefault(repair.path, reason)

    def _edit(self, repairs: list[_Repair]) -> tuple[dict[str, bytes], list[_Repair]]:
        by_path: dict[str, list[Fix]] = defaultdict(list)
        for repair in repairs:
            by_path[repair.path].append(repair.fix)
        drafts, applied = dict(self._drafts), set[int]()
        for path, fixes in by_path.items():
            data = drafts.get(path) or self._originals.setdefault(path, self._on_disk(path))
            drafts[path], made = apply_fixes(data, fixes)
            applied.update(map(id, made))
        altered = {path: data for path, data in drafts.items() if data != self._originals[path]}
        return altered, [repair for repair in repairs if id(repair.fix) in applied]

    def _on_disk(self, path: str) -> bytes:
        with suppress(RefusedFileError):
            return self._run.snapshot.read_bytes(path)
        return b""

    def write(self) -> Review:
        run, written = self._run, {}
        for path, data in sorted(self._drafts.items()):
            if self._on_disk(path) == self._originals[path]:
                write_whole(run.snapshot.absolute(path), data)
                written[path] = data
            else:
                self._reasons[path] = "it changed while it was being checked"
                del self.made[path]
        if written == self._drafts:
            return self._last
        snapshot = Snapshot(run.snapshot.directory, run.snapshot.buffers | written)
        return self._lint(Run(snapshot, run.options, run.config))

    def patches(self) -> Iterator[str]:
        run = self._run
        top = os.path.realpath(run.repository or run.snapshot.directory)
        for path, data in sorted(self._drafts.items()):
            if b"\0" in data:
                self._reasons[path] = "a patch cannot hold UTF-16, but --fix can write it"
                continue
            name = os.path.relpath(os.path.realpath(run.snapshot.absolute(path)), top)
            yield patch(name.replace(os.sep, "/"), self._originals[path].decode(), data.decode())

    def result(self, review: Review) -> Result:
        """A fix that was declined is not offered again."""
        declined = {id(r.finding) for r in _repairs(review.reported) if r.key in self._declined}
        findings = [replace(f, fix=None) if id(f) in declined else f for f in review.reported]
        result = result_of(replace(review, reported=findings))
        notices = [f"Left a fix out of {path}: {why}." for path, why in self._reasons.items()]
        if self._run.options.diff:
            fixes, files = counted(self.made.total(), "finding"), counted(len(self.made), "file")
            notices.append(f"Would fix {fixes} in {files}." if self.made else "Nothing to fix.")
        return replace(result, notices=(*result.notices, *notices))


def _repairs(findings: list[Finding]) -> Iterator[_Repair]:
    for finding in findings:
        if finding.fix:
            yield _Repair(finding, finding.fix, finding.fix.edits[0].at.document.path)


def _fault(finding: Finding) -> tuple[str, ...]:
    return finding.path, finding.rule, finding.identity, finding.message


def _objections(
    repairs: list[_Repair], before: Review, after: Review
) -> Iterator[tuple[_Repair, str]]:
    """The fixes that did no good, each with the reason."""
    broken = after.analysis.unread - before.analysis.unread
    # If a file of a rendering breaks, it is the rendering that is named.
    everything = broken and broken.isdisjoint(repair.path for repair in repairs)
    removed = Counter(map(_fault, before.reported)) - Counter(map(_fault, after.reported))
    known = _troubles(before)
    new = dict(sorted(_troubles(after) - known))
    for repair in repairs:
        caused = [new[workload] for workload in repair.finding.workloads if workload in new]
        if everything or repair.path in broken:
            yield repair, "the fixed text could not be read or rendered"
        elif not removed[_fault(repair.finding)]:
            yield repair, f"it did not remove the {repair.finding.rule} finding"
        elif caused and not repair.is_cure:
            yield repair, f"it would cause a {caused[0]} finding"


def _troubles(review: Review) -> set[tuple[str, str]]:
    """Each workload with each rule that warns of it."""
    grave = (f for f in review.whole.findings if f.severity is not Severity.NOTE)
    return {(workload, finding.rule) for finding in grave for workload in finding.workloads}
