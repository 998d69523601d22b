"""Another state of the files, held in memory: an earlier revision, or a draft with fixes."""

import errno
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from placement_lint.sources.snapshot import FileKind, Snapshot
from placement_lint.sources.text import Text


class Link(NamedTuple):
    target: str


Content = bytes | Link | Callable[[], bytes] | None
"""A file's bytes, or what fetches them; a link; or nothing."""


class Overlay(Snapshot):
    """The files of `below`, but for the `changes`.

    Changes are named by absolute paths whose folders are no links. As in git, a folder that they
    empty is gone.
    """

    def __init__(
        self,
        below: Snapshot,
        changes: Mapping[str, Content],
        tracked: Callable[[Path], Iterable[str]] | None = None,
    ) -> None:
        super().__init__(below.directory, below.buffers, below.memory)
        self._below, self._tracked = below, tracked or below.tracked
        self._way_here = {str(path) for path in (below.directory, *below.directory.parents)}
        self.changes = {path: new for path, new in changes.items() if path not in self._way_here}
        self._resolved: dict[str, str] = {}
        self._kind, self._is_covered = cache(self._find_kind), cache(self._find_cover)
        self._touched: dict[str, set[str]] = {}
        for path in self.changes:
            folder, name = os.path.split(path)
            while name and name not in self._touched.setdefault(folder, set()):
                self._touched[folder].add(name)
                folder, name = os.path.split(folder)

    def tracked(self, root: Path) -> Iterable[str]:
        return self._tracked(root)

    def real(self, path: str) -> str:
        if path not in self._resolved:
            here = self._resolved[path] = self._in_real_folder(path)
            if self._kind(here) == "link":  # One that loops finds itself in `_resolved`, and stays.
                target = os.path.join(os.path.dirname(here), self.target(here))
                self._resolved[path] = self.real(target)
        return self._resolved[path]

    def _in_real_folder(self, path: str) -> str:
        folder, name = os.path.split(path)
        if not name and folder == path:  # The working directory, or the top of the disk.
            return folder or self.real(str(self.directory))
        here = os.path.join(self.real(folder), name)
        return os.path.normpath(here) if name in ("", ".", "..") else here

    def _find_cover(self, here: str) -> bool:
        """Whether a change takes the place of what is below, at this path or above it."""
        folder, name = os.path.split(here)
        return here in self.changes or (bool(name) and self._is_covered(folder))

    def kind(self, path: str, follow: bool = False) -> FileKind | None:
        return self._kind(self.real(path) if follow else self._in_real_folder(path))

    def _find_kind(self, here: str) -> FileKind | None:
        if (new := self.changes.get(here)) is not None:
            return "link" if isinstance(new, Link) else "file"
        if here in self._touched:
            return "folder" if here in self._way_here or self._entries(here) else None
        return None if self._is_covered(here) else self._below.kind(here)

    def target(self, link: str) -> str:
        here = self._in_real_folder(link)
        new = self.changes.get(here)
        return new.target if isinstance(new, Link) else self._below.target(here)

    def entries(self, folder: str) -> dict[str, FileKind]:
        if self._kind(here := self.real(folder)) != "folder":
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._entries(here) if here in self._touched else self._below.entries(here)

    def _entries(self, here: str) -> dict[str, FileKind]:
        shows = not self._is_covered(here) and self._below.kind(here) == "folder"
        kinds: dict[str, FileKind | None] = {**(self._below.entries(here) if shows else {})}
        kinds |= {name: self._kind(os.path.join(here, name)) for name in self._touched[here]}
        return {name: kind for name, kind in kinds.items() if kind}

    def read_file(self, path: str) -> bytes:
        here = self.real(path)
        new = self.changes.get(here)
        if new is not None and not isinstance(new, Link):
            return new if isinstance(new, bytes) else new()
        if self._is_covered(here):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return self._below.read_file(here)

    def _open(self, path: str) -> Text:
        here = self.real(path)
        is_direct = here == os.path.normpath(os.path.join(self.real(""), path))
        is_same = is_direct and here not in self._touched and not self._is_covered(here)
        return self._below.open(path) if is_same else super()._open(path)
