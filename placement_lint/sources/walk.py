"""Finds the files of a tree as git would see them."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from placement_lint.model.errors import PlacementLintError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOISE_FOLDERS = frozenset(
    {".git", ".terraform", ".venv", "node_modules", "vendor", "testdata", "test-data", "test_data"}
)
_NOISE_FILES = (".schema.json", ".schema.yaml")
_TEMPLATE_FILES = (".gotmpl", ".j2", ".jinja", ".jinja2", ".tftpl", ".tmpl", ".tpl")

Tracked = Callable[[Path], Iterable[str]]
"""The files that git tracks in the repository with this root."""

_Ignores = tuple[tuple[str, tuple[str, ...], Callable[[], "GitIgnoreSpec"]], ...]
"""For each `.gitignore`: its folder, the literal parts of its patterns, and their matcher."""


def is_manifest_name(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml", ".json")) or path.endswith("Kustomization")


def is_template_name(path: str) -> bool:
    """A template by its name alone. A chart's `_helpers.tpl` is no document of its own."""
    return path.endswith(_TEMPLATE_FILES) and "templates/_" not in path


def is_noise(path: str) -> bool:
    """Vendored code, test data and schemas, whose placement fields are placeholders."""
    return path.endswith(_NOISE_FILES) or not _NOISE_FOLDERS.isdisjoint(path.split("/")[:-1])


def repository_root(directory: Path) -> Path | None:
    return next(
        (path for path in (directory, *directory.parents) if (path / ".git").exists()), None
    )


def patterns(lines: list[str]) -> "GitIgnoreSpec":
    """A matcher for patterns in the syntax of `.gitignore`. Like git, it passes over bad ones."""
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError:
        return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def tracked_files(root: Path) -> list[str]:
    """The files in a repository's index; none if git cannot tell."""
    from placement_lint.sources.git import run_git

    try:
        return os.fsdecode(run_git(root, "ls-files", "-z").stdout).split("\0")
    except PlacementLintError:
        return []


def walk(directory: Path, tracked: Tracked = tracked_files) -> Iterator[tuple[str, OSError | None]]:
    """Every file below an absolute directory, as a relative path, in order.

    Leaves out noise, and what `.gitignore` files do unless it is tracked all the same. Links to
    folders are not entered, so there are no loops. A folder that cannot be listed comes with its
    error.
    """
    top = _as_folder(directory)
    root = repository_root(directory)
    index = cache(lambda: sorted(_as_folder(root) + name for name in tracked(root)) if root else [])

    def is_left_out(path: str, ignores: _Ignores) -> bool:
        return _is_ignored(path, ignores) and not _holds(index(), path)

    inherited: _Ignores = ()
    for parent in reversed(directory.parents):
        if root and parent.is_relative_to(root):
            inherited += _ignores_of(_as_folder(parent))
    if _is_ignored(top, inherited):  # It was asked for by name.
        inherited = ()
    pending = [(top, inherited)]
    while pending:
        folder, ignores = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError as error:
            yield folder[len(top) : -1] or ".", error
            continue
        if ".gitignore" in entries:
            ignores += _ignores_of(folder)
        for name in sorted(entries):
            path = folder + name
            if not entries[name]:
                if not name.endswith(_NOISE_FILES) and not is_left_out(path, ignores):
                    yield path[len(top) :], None
            elif name not in _NOISE_FOLDERS and not is_left_out(path + "/", ignores):
                pending.append((path + "/", ignores))


def _as_folder(path: Path) -> str:
    return path.as_posix().rstrip("/") + "/"


def _holds(index: list[str], path: str) -> bool:
    """Whether the sorted files include this file, or one in this folder."""
    following = "".join(index[(place := bisect_left(index, path)) : place + 1])
    return following.startswith(path) if path.endswith("/") else following == path


def _ignores_of(folder: str) -> _Ignores:
    file = Path(folder, ".gitignore")
    try:
        text = file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    except OSError:
        return ()
    lines = text.splitlines()
    return (
        ((folder, tuple(filter(None, map(_literal_part, lines))), cache(lambda: patterns(lines))),)
        if lines
        else ()
    )


def _literal_part(pattern: str) -> str:
    """Text that any path must hold to match the pattern. Empty for a comment or a blank line."""
    if not pattern.strip() or pattern.startswith("#"):
        return ""
    return max(re.split(r"\[.*\]|\\.|[*?!/\s]", pattern), key=len) or "/"


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, parts, spec in reversed(ignores):
        relative = path[len(folder) - 1 :]
        if (
            any(map(relative.__contains__, parts))
            and (verdict := _verdict(spec(), relative[1:])) is not None
        ):
            return verdict
    return False


def _verdict(spec: "GitIgnoreSpec", path: str) -> bool | None:
    """pathspec judges files. For a folder the last pattern wins, as in `*` and then `!*/`."""
    if not path.endswith("/"):
        return spec.check_file(path).include
    for pattern in reversed(spec.patterns):
        is_for_folders = str(pattern.pattern).rstrip().endswith("/")
        if pattern.match_file(path if is_for_folders else path[:-1]):
            return pattern.include
    return None
