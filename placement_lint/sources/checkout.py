"""How a commit differs from the files, and what git holds that is not checked out."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from placement_lint.model.gap import Gap
from placement_lint.sources.file_names import (
    TEMPLATE_FILES,
    is_manifest_name,
    is_noise,
    is_program_name,
)
from placement_lint.sources.git import SUBMODULE, Entry, Git
from placement_lint.sources.overlay import Content, Link, Overlay
from placement_lint.sources.snapshot import RefusedFileError, Snapshot

_WIDEN = "Run `git sparse-checkout disable`, or add the folder to the checkout."
_UPDATE = "Run `git submodule update --init --recursive`, with history enough for both commits."


@dataclass
class Difference:
    """Paths are absolute."""

    contents: dict[str, Content] = field(default_factory=dict)
    """What the commit has where the files differ from it."""
    added: set[str] = field(default_factory=set)
    gone: set[str] = field(default_factory=set)
    altered: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)
    """Files and submodules that differ, and whose content at the commit this clone lacks."""
    committed: set[str] = field(default_factory=set)
    staged: set[str] = field(default_factory=set)

    def take_in(self, inner: "Difference") -> None:
        for name, own in vars(self).items():
            own |= getattr(inner, name)


def difference(
    snapshot: Snapshot, git: Git, commit: str, tracked_only: bool, also: Iterable[str] = ()
) -> Difference:
    """`also` are files that may differ, though git's index does not show it."""
    top, tree = snapshot.real(str(git.root)), git.tree(commit)
    blobs = {path: entry for path, entry in tree.items() if entry.mode != SUBMODULE}
    untracked = {p for p in git.names("ls-files", "--others", "--exclude-standard") if p[-1] != "/"}
    touched = {*git.names("diff-index", "--name-only", "--ignore-submodules=all", commit), *also}
    absent = untracked if tracked_only else set()

    def now(path: str) -> bytes | None:
        return None if path in absent else stored_form(snapshot, f"{top}/{path}")

    def located(paths: Iterable[str]) -> set[str]:
        return {f"{top}/{path}" for path in paths}

    new = (touched | untracked) - absent - blobs.keys()
    added = {path for path in new if snapshot.kind(f"{top}/{path}") in ("file", "link")}
    today = {path: now(path) for path in touched & blobs.keys()}
    differing = {path for path, data in today.items() if not _is_blob(data, blobs[path].name)}
    gone = {path for path in differing if today[path] is None}
    old = git.contents({path: blobs[path] for path in differing}, commit)
    found = Difference(
        {f"{top}/{path}": _content(blobs, old, path) for path in added | differing},
        located(added),
        located(gone),
        located(differing - gone),
        located(differing - old.keys()),
        located(blobs),
        located(touched),
    )
    for path in sorted(_submodules(tree) | _submodules(git.index)):
        then, staged = _pinned(tree, path), _pinned(git.index, path)
        inner = git.submodule(path)
        if inner and (not then or inner.commit(then)):
            since = then or inner.empty_tree()
            bumped = inner.changed(since, staged) if staged and inner.commit(staged) else ()
            found.take_in(difference(snapshot, inner, since, tracked_only, bumped))
        elif then != staged or inner:
            found.missing.add(f"{top}/{path}")
    return found


def completed(
    snapshot: Snapshot, git: Git, base: str, tracked_only: bool
) -> tuple[Snapshot, list[Gap]]:
    """The files with what a sparse checkout leaves out, and with submodules as they are staged."""
    top, index = snapshot.real(str(git.root)), git.index
    sparse = {
        path: entry
        for path, entry in index.items()
        if entry.is_sparse and entry.mode != SUBMODULE and not snapshot.exists(f"{top}/{path}")
    }
    present = git.present(base) if sparse else set()
    held = {path: entry for path, entry in sparse.items() if entry.name in present}
    read = git.contents({p: e for p, e in held.items() if e.is_link or is_manifest_name(p)}, base)
    contents: dict[str, Content] = {
        f"{top}/{path}": _content(held, read, path) if path in read else partial(git.blob, e.name)
        for path, e in held.items()
    }
    unseen = {_outermost_absent(snapshot, top, p) for p in sparse.keys() - held if _may_matter(p)}
    reason = "it is outside the sparse checkout, and this clone lacks its content"
    gaps = [Gap("missing-file", snapshot.relative(p), 1, reason, _WIDEN) for p in sorted(unseen)]

    for path in sorted(_submodules(index)):
        inner, staged = git.submodule(path), index[path].name
        # A checkout that is still at the base was not updated; any other is work in progress.
        head = inner.commit("HEAD") if inner else ""
        if inner and (
            head == staged or not (tracked_only or head == _pinned(git.tree(base), path))
        ):
            continue
        if inner and inner.commit(staged):
            contents |= difference(snapshot, inner, staged, tracked_only).contents
        elif not is_noise(f"{path}/"):
            reason = "the submodule's commit is not checked out"
            gaps.append(Gap("missing-file", snapshot.relative(f"{top}/{path}"), 1, reason, _UPDATE))
    return Overlay(snapshot, contents) if contents else snapshot, gaps


def stored_form(snapshot: Snapshot, path: str) -> bytes | None:
    """What git would store for a file or a link, were there no filter."""
    kind = snapshot.kind(path)
    with suppress(OSError, RefusedFileError):
        return os.fsencode(snapshot.target(path)) if kind == "link" else snapshot.read_file(path)
    return b"" if kind == "file" else None


def _content(entries: dict[str, Entry], data: dict[str, bytes], path: str) -> Content:
    is_link = path in data and entries[path].is_link
    return Link(os.fsdecode(data[path])) if is_link else data.get(path)


def _is_blob(data: bytes | None, name: str) -> bool:
    """Whether the data is that blob, or a checkout of it with CRLF line ends."""
    algorithm = "sha1" if len(name) == 40 else "sha256"
    return data is not None and any(
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == name
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def _submodules(entries: dict[str, Entry]) -> set[str]:
    return {path for path, entry in entries.items() if entry.mode == SUBMODULE}


def _pinned(entries: dict[str, Entry], path: str) -> str:
    """The commit of the submodule at a path; empty if none is there."""
    return entries[path].name if path in entries and entries[path].mode == SUBMODULE else ""


def _may_matter(path: str) -> bool:
    is_source = is_manifest_name(path) or is_program_name(path) or path.endswith(TEMPLATE_FILES)
    return (is_source or path.endswith(".tgz")) and not is_noise(path)


def _outermost_absent(snapshot: Snapshot, top: str, path: str) -> str:
    while (folder := os.path.dirname(path)) and not snapshot.exists(f"{top}/{folder}"):
        path = folder
    return f"{top}/{path}"
