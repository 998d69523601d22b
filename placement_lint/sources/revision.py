"""The repository at an earlier commit, and what has changed since."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from placement_lint.model.tree import Span
from placement_lint.sources.git import Git, merge_base, run_git
from placement_lint.sources.overlay import Link, Overlay
from placement_lint.sources.snapshot import Snapshot, decode

_LINK, _SUBMODULE = "120000", "160000"
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.M)
_RENAME_LIKENESS, _COMPARED_BYTES = 0.5, 1 << 20
_COMMON_FEATURE, _LIKELIEST = 32, 5  # These keep the search for renames linear.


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

    @cached_property
    def former_names(self) -> dict[str, str]:
        return {new: former for former, new in self.renamed.items()}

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
    top = git.root
    base, label = merge_base(git, ref)
    listing = (line.split("\t", 1) for line in git.names("ls-tree", "-r", base))
    tree = {path: facts.split() for facts, path in listing if _is_inside(path)}
    blobs = {path: name for path, (mode, _, name) in tree.items() if mode != _SUBMODULE}
    untracked = git.names("ls-files", "--others", "--exclude-standard")
    touched = git.names("diff-index", "--name-only", "--ignore-submodules=all", base)
    absent = {path for path in untracked if tracked_only and not path.endswith("/")}
    added = {
        path for path in {*touched, *untracked} - absent - blobs.keys() if _is_file(top / path)
    }
    now = {p: None if p in absent else _content(top / p) for p in touched if p in blobs}
    differing = {path for path, data in now.items() if not _is_blob(data, blobs[path])}
    texts = git.blobs(base, {blobs[path] for path in differing})
    old = {path: texts[blobs[path]] for path in differing if blobs[path] in texts}
    gone = {path for path in differing if now[path] is None}
    renamed = _renames({path: old[path] for path in gone if path in old}, added, top)
    tracked = {*blobs, *touched, *(new for _, new in renamed)}

    def shown(path: str) -> str:
        return snapshot.relative(top / path)

    def holds(path: str) -> bool:
        inside = Path(os.path.relpath(snapshot.absolute(path), top)).as_posix()
        below = f"{inside}/".removeprefix("./")
        return inside in tracked or any(other.startswith(below) for other in tracked)

    def as_it_was(path: str) -> bytes | Link | None:
        is_link = path in old and tree[path][0] == _LINK
        return Link(os.fsdecode(old[path])) if is_link else old.get(path)

    # Unchanged files come from the working tree, as filters left them; so do ignored ones.
    real_top = snapshot.real(str(top))
    changes = {os.path.join(real_top, p): as_it_was(p) for p in added | absent | differing}
    moves = {shown(former): shown(new) for former, new in renamed}
    return Revision(
        snapshot,
        label,
        Overlay(snapshot, changes, lambda root: blobs),
        cache(holds),
        changed=set(map(shown, added | (differing - gone))),
        deleted=set(map(shown, gone)) - moves.keys(),
        renamed=moves,
        missing=set(map(shown, differing - old.keys())),
        replaced={shown(path): data for path, data in old.items()},
    )


def _is_inside(path: str) -> bool:
    return {"", ".", "..", ".git"}.isdisjoint(path.lower().replace("\\", "/").split("/"))


def _is_file(path: Path) -> bool:
    return os.path.islink(path) or os.path.isfile(path)


def _content(path: Path) -> bytes | None:
    """What git would store for a file or a link, were there no filter."""
    with suppress(OSError):
        if _is_file(path):
            return os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
    return None


def _is_blob(data: bytes | None, name: str) -> bool:
    """Whether the data is that blob, or a checkout of it with CRLF line ends."""
    algorithm = "sha1" if len(name) == 40 else "sha256"
    return data is not None and any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == name
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def _renames(gone: dict[str, bytes], added: set[str], root: Path) -> list[tuple[str, str]]:
    """Pairs files by their words, which outlast reformatting; among equals, by their paths."""
    words = {path: _words(data) for path, data in gone.items()}
    holders = defaultdict(list)
    for path in sorted(words):
        for feature in words[path] | _endings(path):
            holders[feature].append(path)
    pairs = []
    for new in added if gone else ():
        own, endings = _words(_content(root / new) or b""), _endings(new)
        telling = (holders.get(feature, ()) for feature in own | endings)
        votes = Counter(old for paths in telling if len(paths) <= _COMMON_FEATURE for old in paths)
        for old in sorted(votes, key=lambda path: (-votes[path], path))[:_LIKELIEST]:
            likeness = 2 * len(own & words[old]) / (len(own) + len(words[old]) or 1)
            if likeness >= _RENAME_LIKENESS:
                pairs.append((-likeness, -len(endings & _endings(old)), old, new))
    renames, taken = [], set[str]()
    for _, _, old, new in sorted(pairs):
        if taken.isdisjoint((old, new)):
            renames.append((old, new))
            taken |= {old, new}
    return renames


def _words(data: bytes) -> set[str]:
    words = re.findall(r"\w[\w./-]*", decode(data[:_COMPARED_BYTES]))
    return {*words, *map(" ".join, pairwise(words))}


def _endings(path: str) -> set[str]:
    return {f"/{path}"[slash.start() :] for slash in re.finditer("/", f"/{path}")}


def _hunks(before: str, after: str) -> list[Hunk]:
    """Git's diff, since difflib takes quadratic time on repetitive text."""
    with TemporaryDirectory(prefix="placement-lint-") as scratch:
        for name, text in (("before", before), ("after", after)):
            lines = text.replace("\r\n", "\n").removesuffix("\n")
            Path(scratch, name).write_bytes(f"{lines}\n".encode() if text else b"")
        plain = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", "--inter-hunk-context=0")
        diff = run_git(Path(scratch), "diff", "--no-index", "-U0", *plain, "before", "after")
    headers = ([int(number or 1) for number in header] for header in _HUNK.findall(diff.stdout))
    return [
        Hunk(range(old, old + removed), range(new, new + added))
        for old, removed, new, added in headers
    ]
