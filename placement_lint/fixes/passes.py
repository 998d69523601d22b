"""`--fix` and `--diff`: makes the fixes in memory, lints the outcome, and only then writes it."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from placement_lint.edits import apply_fixes
from placement_lint.edits.patch import patch
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.pipeline import analyse
from placement_lint.engine.review import Review
from placement_lint.model.edit import Fix
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.pool import Inventories
from placement_lint.model.prose import counted, listed
from placement_lint.sources.overlay import Overlay
from placement_lint.sources.snapshot import Snapshot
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


class Fixed(NamedTuple):
    """`review` is of the files as they now stand on disk."""

    review: Review
    made: int
    patch: str
    notices: list[str]


def fix(first: Review, lint: Callable[[Analysis], Review]) -> Fixed:
    fixer = _Fixer(first, lint)
    fixer.settle()
    if not first.analysis.options.diff:
        last = fixer.write()
        changed = [f"Changed {listed(sorted(fixer.made), limit=len(fixer.made))}."] * bool(
            fixer.made
        )
        return Fixed(
            fixer.without_declined(last), fixer.made.total(), "", changed + fixer.notices()
        )
    text = "".join(fixer.patches())
    fixes, files = counted(fixer.made.total(), "finding"), counted(len(fixer.made), "file")
    outcome = f"Would fix {fixes} in {files}." if fixer.made else "Nothing to fix."
    return Fixed(fixer.without_declined(first), 0, text, [*fixer.notices(), outcome])


class _Fixer:
    def __init__(self, first: Review, lint: Callable[[Analysis], Review]) -> None:
        self._analysis, self._last, self._lint = first.analysis, first, lint
        self._scope = first.analysis.scope
        self._originals: dict[str, bytes] = {}
        self._drafts: dict[str, bytes] = {}
        self._declined: set[tuple[str, ...]] = set()
        self._applied: list[_Repair] = []
        self._reasons: dict[str, str] = {}
        self.made: Counter[str] = Counter()

    def settle(self) -> None:
        """One fix may uncover a fault, or stand in another's way, so this takes several passes."""
        for _ in range(_MOST_PASSES):
            drafts, repairs = self._edit(self._wanted())
            if not repairs:
                return
            after = self._review(drafts)
            objections = list(_objections(repairs, self._last, after))
            for repair, reason in objections:
                self._decline(repair, reason)
            if not objections:
                self._last, self._drafts = after, drafts
                self._applied += repairs
                self.made.update(repair.path for repair in repairs)

    def _review(self, drafts: dict[str, bytes]) -> Review:
        """The same run, with these texts for those files."""
        first, snapshot = self._analysis, self._scope.snapshot
        draft = Overlay(snapshot, {snapshot.real(path): data for path, data in drafts.items()})
        untouched = Inventories(
            (path, inventory)
            for path, inventory in first.nodes.items()
            if not any(f"{edited}/".startswith(f"{path}/".removeprefix("./")) for edited in drafts)
        )
        return self._lint(analyse(draft, first.options, first.config, untouched))

    def _wanted(self) -> list[_Repair]:
        """Cures go first and alone, so that what they uncover is not held against other fixes."""
        wanted = []
        for repair in _repairs(self._last.reported):
            allowed = repair.fix.safe or self._analysis.options.unsafe_fixes
            if not allowed or not self._last.shows(repair.finding) or repair.key in self._declined:
                continue
            if repair.path in self._scope.snapshot.buffers:
                self._decline(repair, "it is not a file")
            elif not self._scope.is_asked_about(repair.path):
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
            data = drafts.get(path) or self._originals.setdefault(
                path, self._scope.snapshot.open(path).data
            )
            drafts[path], made = apply_fixes(data, fixes)
            applied.update(map(id, made))
        altered = {path: data for path, data in drafts.items() if data != self._originals[path]}
        return altered, [repair for repair in repairs if id(repair.fix) in applied]

    def write(self) -> Review:
        """A file that cannot be written stops no other."""
        disk, on_disk = Snapshot(self._scope.snapshot.directory), {}
        for path, data in sorted(self._drafts.items()):
            on_disk[path] = disk.open(path).data
            try:
                if on_disk[path] != self._originals[path]:
                    raise PlacementLintError("it changed while it was being checked")
                write_whole(disk.absolute(path), data)
                on_disk[path] = data
            except PlacementLintError as error:
                self._reasons[path] = str(error).removeprefix(
                    f"cannot write {disk.absolute(path)}: "
                )
                self._declined.update(r.key for r in self._applied if r.path == path)
                del self.made[path]
        return self._last if on_disk == self._drafts else self._review(on_disk)

    def patches(self) -> Iterator[str]:
        snapshot = self._scope.snapshot
        top = snapshot.real(str(self._scope.repository or "."))
        for path, data in sorted(self._drafts.items()):
            if b"\0" in data:
                self._reasons[path] = "a patch cannot hold UTF-16, but --fix can write it"
                continue
            name = os.path.relpath(snapshot.real(path), top)
            yield patch(name.replace(os.sep, "/"), self._originals[path].decode(), data.decode())

    def without_declined(self, review: Review) -> Review:
        """A fix that was declined is not offered again."""
        declined = {id(r.finding) for r in _repairs(review.reported) if r.key in self._declined}
        findings = [replace(f, fix=None) if id(f) in declined else f for f in review.reported]
        return replace(review, reported=findings)

    def notices(self) -> list[str]:
        return [f"Left a fix out of {path}: {why}." for path, why in self._reasons.items()]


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
    grave = (f for f in review.findings if f.severity is not Severity.NOTE)
    return {(workload, finding.rule) for finding in grave for workload in finding.workloads}
