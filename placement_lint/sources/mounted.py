"""A snapshot with downloads beside its own files, so that both are read in one way."""

import errno
import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Protocol

from placement_lint.model.paths import DOWNLOADED
from placement_lint.sources.snapshot import FileKind, Snapshot
from placement_lint.sources.text import Text


class Archive(Protocol):
    def names(self) -> list[str]: ...

    def read(self, name: str) -> bytes: ...


class _Mount:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive

    @cached_property
    def folders(self) -> dict[str, dict[str, FileKind]]:
        folders: dict[str, dict[str, FileKind]] = {"": {}}
        for path in self.archive.names():
            kind: FileKind = "file"
            while path:
                path, name = posixpath.split(path.strip("/"))
                folders.setdefault(path, {})[name] = kind
                kind = "folder"
        return folders

    def kind(self, path: str) -> FileKind | None:
        folder, name = posixpath.split(path)
        return "folder" if path in self.folders else self.folders.get(folder, {}).get(name)


class Mounted(Snapshot):
    """The files of `below`, and for each download a folder in the working directory."""

    def __init__(self, below: Snapshot) -> None:
        super().__init__(below.directory, below.buffers, below.memory)
        self._below = below
        self._mounts: dict[str, _Mount] = {}

    def over(self, below: Snapshot) -> "Mounted":
        """Other files, beside the same downloads: also those that are yet to be mounted."""
        other = Mounted(below)
        other._mounts = self._mounts
        return other

    def mount(self, title: str, archive: Archive) -> str:
        """Returns the folder. Its name reads well in a message, and is no URL to any program."""
        folder = f"{DOWNLOADED}{title})"
        while folder in self._mounts:
            folder += "'"
        self._mounts[folder] = _Mount(archive)
        return folder

    def _inside(self, path: str) -> tuple[_Mount, str] | None:
        if DOWNLOADED not in path:
            return None
        folder, _, inner = self.relative(path).partition("/")
        return (self._mounts[folder], inner) if folder in self._mounts else None

    def tracked(self, root: Path) -> Iterable[str]:
        return self._below.tracked(root)

    def real(self, path: str) -> str:
        return str(self.absolute(path)) if self._inside(path) else self._below.real(path)

    def kind(self, path: str, follow: bool = False) -> FileKind | None:
        found = self._inside(path)
        return found[0].kind(found[1]) if found else self._below.kind(path, follow)

    def target(self, link: str) -> str:
        return self._below.target(link)

    def entries(self, folder: str) -> dict[str, FileKind]:
        found = self._inside(folder)
        return found[0].folders.get(found[1], {}) if found else self._below.entries(folder)

    def read_file(self, path: str) -> bytes:
        if not (found := self._inside(path)):
            return self._below.read_file(path)
        if found[0].kind(found[1]) != "file":
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        return found[0].archive.read(found[1])

    def _open(self, path: str) -> Text:
        return super()._open(path) if self._inside(path) else self._below.open(path)
