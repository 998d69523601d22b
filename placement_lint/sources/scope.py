"""Which files a run is about."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from placement_lint.sources.snapshot import Snapshot, repository_root


@dataclass(frozen=True)
class Scope:
    """`paths` are the PATHs, as reports show them. With a `context`, more is read than these."""

    snapshot: Snapshot
    paths: tuple[str, ...]
    context: str | None = None
    is_excluded: Callable[[str], bool] = lambda path: False

    @cached_property
    def repository(self) -> Path | None:
        """The top of the git repository that holds what is checked."""
        return repository_root(self.snapshot.absolute(self.context or next(iter(self.paths), ".")))

    def is_asked_about(self, path: str) -> bool:
        """Whether a path is one of the PATHs, or lies below one."""
        asked = self._asked
        if "." in asked and not path.startswith("../"):
            return True
        while path and path not in asked:
            path = path.rpartition("/")[0]
        return bool(path) or any(self.snapshot.directory.is_relative_to(p) for p in self._above)

    def is_reported(self, path: str) -> bool:
        """Whether the report covers a file that was read."""
        return self.context is None or self.is_asked_about(path)

    def was_read(self, folder: str) -> bool:
        """Whether all of a folder was, as a PATH or as the context."""
        read = Scope(self.snapshot, (*self.paths, *filter(None, [self.context])))
        return read.is_asked_about(f"{folder}/*")

    @property
    def is_whole_tree(self) -> bool:
        return self.is_asked_about("./*")

    def stable_path(self, path: str, fallback: Path | None = None) -> str:
        """The path from the repository's top, which is the same from any working directory.

        Outside git, it starts at `fallback`, else at the one folder checked, else here.
        """
        if path in self.snapshot.buffers and not self.snapshot.kind(path):
            return path
        top = self.repository or fallback or self._only_folder
        return Path(os.path.relpath(self.snapshot.absolute(path), top)).as_posix()

    @cached_property
    def _only_folder(self) -> Path:
        given = [self.context] if self.context else self.paths
        is_one = len(given) == 1 and self.snapshot.is_folder(given[0])
        return self.snapshot.absolute(given[0] if is_one else ".")

    @cached_property
    def _asked(self) -> frozenset[str]:
        return frozenset(self.paths)

    @cached_property
    def _above(self) -> list[Path]:
        return [self.snapshot.absolute(path) for path in self._asked if path.endswith("..")]
