"""What `.gitignore` files leave out. Their matcher is slow to import, so it is spared."""

import fnmatch
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from placement_lint.model.config import patterns
from placement_lint.sources.snapshot import Snapshot

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreFile:
    """Paths are absolute, and those of folders end in `/`."""

    def __init__(self, folder: str, lines: list[str]) -> None:
        self._folder, self._lines = folder, lines
        globs = [line.removeprefix("!").rstrip().rstrip("/") for line in lines]
        self._names = _loosely(glob for glob in globs if "/" not in glob)
        self._paths = _loosely(glob.lstrip("/") for glob in globs if "/" in glob)

    @cached_property
    def _spec(self) -> "GitIgnoreSpec":
        return patterns(self._lines)

    def verdict(self, path: str) -> bool | None:
        """Whether it ignores the path itself, whatever its folders; None if it does not say."""
        relative = path[len(self._folder) :]
        bare = relative.rstrip("/")
        if not (self._names.match(bare.rpartition("/")[2]) or self._paths.match(bare)):
            return None
        if relative == bare:
            return self._spec.check_file(relative).include
        # pathspec judges files. For a folder the last pattern wins, as in `*` and then `!*/`.
        for pattern in reversed(self._spec.patterns):
            is_for_folders = str(pattern.pattern).rstrip().endswith("/")
            if pattern.match_file(relative if is_for_folders else bare):
                return pattern.include
        return None


def _loosely(globs: Iterable[str]) -> re.Pattern[str]:
    """It matches all that the globs do, and more."""
    widened = (re.sub(r"\[.*\]|\\.?|\*\*/", "*", glob) for glob in globs)
    return re.compile("|".join(map(fnmatch.translate, widened)) or "$")


Ignores = tuple[IgnoreFile, ...]
"""Those that bear on a folder, outermost first."""


def ignores_of(snapshot: Snapshot, folder: str) -> Ignores:
    text = snapshot.text(f"{folder}.gitignore")
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return (IgnoreFile(folder, lines),) if lines else ()


def is_ignored(path: str, ignores: Ignores) -> bool:
    for file in reversed(ignores):
        if (verdict := file.verdict(path)) is not None:
            return verdict
    return False
