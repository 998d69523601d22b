"""The repository at an earlier commit, and what has changed since."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.gap import Gap
from placement_lint.model.tree import Span
from placement_lint.sources.checkout import completed, difference, stored_form
from placement_lint.sources.git import Git, complaint, merge_base, run_git
from placement_lint.sources.overlay import Overlay
from placement_lint.sources.renames import renames
from placement_lint.sources.snapshot import Snapshot

_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)


class Hunk(NamedTuple):
    """Earlier lines, and those that took their place."""

    old: range
    new: range

    @property
    def lines(self) -> range:
        """Where it shows today: for a removal, on the line just above."""
        above = self.new.start or 1
        return self.new or range(above, above + 1)


@dataclass(frozen=True)
class Revision:
    """Paths are as reports show them, and name the same file in both snapshots.

    `changed` holds what was added, altered or renamed to, and `deleted` what is gone under any
    name. `missing` files differ now, but this clone lacks their earlier text.
    """

    current: Snapshot
    label: str
    snapshot: Snapshot
    """The files as they were."""
    holds: Callable[[str], bool] = lambda path: False
    """Whether git tracks a file or a folder, or did then."""
    changed: set[str] = field(default_factory=set)
    deleted: set[str] = field(default_factory=set)
    renamed: dict[str, str] = field(default_factory=dict)
    missing: set[str] = field(default_factory=set)
    replaced: dict[str, bytes] = field(default_factory=dict)
    """The earlier bytes of the files that differ, under their earlier names."""
    gaps: list[Gap] = field(default_factory=list)
    """What git tracks today, and neither the disk nor this clone has."""
    other_parents: Callable[[], list["Revision"]] = list
    """While a merge is being made on this revision, those that it brings in."""

    @cached_property
    def former_names(self) -> dict[str, str]:
        return {new: former for former, new in self.renamed.items()}

    @cached_property
    def outline(self) -> object:
        """The change, as data for a key."""
        names = [sorted(paths) for paths in (self.changed, self.deleted, self.missing)]
        texts = [(self.earlier_text(path), self.current.text(path)) for path in names[0] + names[1]]
        return self.label, names, sorted(self.renamed.items()), texts

    def name_today(self, path: str) -> str:
        return self.renamed.get(path, path)

    def earlier_text(self, path: str) -> str:
        """What a file held then, under whatever name."""
        return self.snapshot.text(self.former_names.get(path, path))

    def edited(self, current: Snapshot) -> "Revision":
        """The same revision, against a draft in which more files have changed."""
        if current is self.current or not isinstance(current, Overlay):
            return self
        paths = map(current.relative, current.changes)
        return replace(self, current=current, changed=self.changed | set(paths))

    def with_checkout(self, other: "Revision") -> "Revision":
        """This and the revision of a second repository, as one."""
        assert isinstance(other.snapshot, Overlay)
        return replace(
            self,
            snapshot=Overlay(self.snapshot, other.snapshot.changes),
            holds=lambda path: self.holds(path) or other.holds(path),
            changed=self.changed | other.changed,
            deleted=self.deleted | other.deleted,
            renamed=self.renamed | other.renamed,
            missing=self.missing | other.missing,
            replaced=self.replaced | other.replaced,
        )

    def hunks(self, path: str) -> list[Hunk]:
        """How a file of today differs."""
        return self._differences(path)[0]

    def changed_lines(self, path: str) -> set[int]:
        """Today's lines that were added or altered, or that stand just above removed ones."""
        return self._differences(path)[1]

    def touches(self, span: Span) -> bool:
        lines = self.changed_lines(span.path)
        return bool(lines) and not lines.isdisjoint(range(span.line, span.end_line + 1))

    @cached_property
    def _differences(self) -> Callable[[str], tuple[list[Hunk], set[int]]]:
        def compare(path: str) -> tuple[list[Hunk], set[int]]:
            if path not in self.changed:
                return [], set()
            hunks = _hunks(self.earlier_text(path), self.current.text(path))
            return hunks, {line for hunk in hunks for line in hunk.lines}

        return cache(compare)


def earlier(
    snapshot: Snapshot, ref: str, root: Path | None = None, tracked_only: bool = False
) -> Revision:
    """The merge base of `ref` and HEAD. Nothing is written."""
    git = Git(root or snapshot.root)
    base, label = merge_base(git, ref)
    current, gaps = completed(snapshot, git, base, tracked_only)

    def others() -> list[Revision]:
        parents = git.being_merged() if base == git.commit("HEAD") else ()
        return [_revision(current, git, parent, parent[:7], tracked_only) for parent in parents]

    revision = _revision(current, git, base, label, tracked_only)
    return replace(revision, gaps=gaps, other_parents=cache(others))


def _revision(current: Snapshot, git: Git, commit: str, label: str, tracked_only: bool) -> Revision:
    """Unchanged files come from the working tree, as filters left them; so do ignored ones."""
    found, top = difference(current, git, commit, tracked_only), current.real(str(git.root))

    def shown(path: str) -> str:
        return current.relative(git.root / os.path.relpath(path, top))

    def holds(path: str) -> bool:
        inside = os.path.normpath(
            os.path.join(top, os.path.relpath(current.absolute(path), git.root))
        )
        tracked = (*found.committed, *found.staged, *(new for _, new in moved))
        return any(f"{other}/".startswith(f"{inside}/") for other in tracked)

    def tracked_then(root: Path) -> Iterator[str]:
        if root != git.root and not root.is_relative_to(git.root):
            return iter(current.tracked(root))
        folder = f"{current.real(str(root))}/"
        return (path[len(folder) :] for path in found.committed if path.startswith(folder))

    snapshot = Overlay(current, found.contents, tracked_then)
    old = {p: stored_form(snapshot, p) or b"" for p in (found.gone | found.altered) - found.missing}
    gone = {path: old[path] for path in found.gone & old.keys()}
    moved = renames(gone, found.added, lambda path: stored_form(current, path) or b"")
    renamed = {shown(former): shown(new) for former, new in moved}
    return Revision(
        current,
        label,
        snapshot,
        cache(holds),
        changed=set(map(shown, found.added | found.altered | (found.missing - found.gone))),
        deleted=set(map(shown, found.gone)) - renamed.keys(),
        renamed=renamed,
        missing=set(map(shown, found.missing)),
        replaced={shown(path): data for path, data in old.items()},
    )


def _hunks(before: str, after: str) -> list[Hunk]:
    """Git's diff, since difflib takes quadratic time on repetitive text."""
    with TemporaryDirectory(prefix="placement-lint-") as scratch:
        for name, text in (("before", before), ("after", after)):
            lines = text.replace("\r\n", "\n").removesuffix("\n")
            Path(scratch, name).write_bytes(f"{lines}\n".encode() if text else b"")
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--inter-hunk-context=0")
        diff = run_git(Path(scratch), "diff", "--no-index", "-U0", *plain, "before", "after")
    if diff.returncode > 1 or diff.returncode < 0:
        raise PlacementLintError(f"git cannot compare two texts: {complaint(diff)}")
    headers = ([int(number or 1) for number in header] for header in _HUNK.findall(diff.stdout))
    return [
        Hunk(range(old, old + removed), range(new, new + added))
        for old, removed, new, added in headers
    ]
