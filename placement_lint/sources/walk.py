"""Finds the files of a tree as git would see them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.file_names import NOISE_FILES, NOISE_FOLDERS
from placement_lint.sources.gitignore import Ignores, ignores_of, is_ignored
from placement_lint.sources.snapshot import FileKind, Snapshot, repository_root


def walk(snapshot: Snapshot, directory: Path) -> Iterator[tuple[str, FileKind | OSError]]:
    """Every file below an absolute directory, as a relative path with its kind, in order.

    Leaves out noise, and what `.gitignore` files do unless it is tracked all the same. Links to
    folders are not entered, so there are no loops. A folder that cannot be listed comes with its
    error.
    """
    top = _as_folder(directory)
    root = repository_root(directory)
    index = cache(lambda: sorted(_tracked(snapshot, root)) if root else [])
    ignores: Ignores = ()
    for parent in reversed(directory.parents):
        if root and parent.is_relative_to(root):
            ignores += ignores_of(snapshot, _as_folder(parent))
    if is_ignored(top, ignores):  # It was asked for by name.
        ignores = ()
    pending = [(top, ignores, False)]
    while pending:
        folder, ignores, is_in_hidden = pending.pop()
        try:
            names = {n + "/" * (k == "folder"): k for n, k in snapshot.entries(folder).items()}
        except OSError as error:
            yield folder[len(top) : -1] or ".", error
            continue
        if ".gitignore" in names:
            ignores += ignores_of(snapshot, folder)
        for name in sorted(names):
            path = folder + name
            is_folder = name.endswith("/")
            if name[:-1].lower() in NOISE_FOLDERS if is_folder else name.endswith(NOISE_FILES):
                continue
            hidden = is_in_hidden or is_ignored(path, ignores)
            if hidden and not _holds(index(), path):
                continue
            if is_folder:
                pending.append((path, ignores, hidden))
            else:
                yield path[len(top) :], names[name]


def _tracked(snapshot: Snapshot, root: Path) -> Iterable[str]:
    """Without git, `.gitignore` alone decides."""
    top = _as_folder(root)
    try:
        return [top + name for name in snapshot.tracked(root)]
    except PlacementLintError:
        return []


def _as_folder(path: Path) -> str:
    return path.as_posix().rstrip("/") + "/"


def _holds(index: list[str], path: str) -> bool:
    """Whether the sorted files include this file, or one in this folder."""
    following = "".join(index[(place := bisect_left(index, path)) : place + 1])
    return following.startswith(path) if path.endswith("/") else following == path
