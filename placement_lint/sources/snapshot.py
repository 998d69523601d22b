"""The one door to the files of a run."""

import os
import stat
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from placement_lint.model.document import Document
from placement_lint.sources import limits
from placement_lint.sources.text import Text, decode

STDIN = "<stdin>"
FileKind = Literal["file", "folder", "link", "other"]
_KINDS: dict[int, FileKind] = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


class RefusedFileError(Exception):
    """The message is a clause: `it is a named pipe`."""


def repository_root(directory: Path) -> Path | None:
    return next(
        (path for path in (directory, *directory.parents) if (path / ".git").exists()), None
    )


class Snapshot:
    """The working tree. Paths are absolute, or relative to `directory` as reports show them.

    `buffers` stand in for what can be read only once: stdin, or a pipe. Another state of the files
    replaces the methods from `tracked` to `read_file`, which alone touch the disk, and `_open`.
    """

    def __init__(
        self,
        directory: Path,
        buffers: Mapping[str, bytes] | None = None,
        memory: dict[str, Any] | None = None,
    ) -> None:
        self.directory = directory
        self.buffers = buffers or {}
        self.memory = {} if memory is None else memory
        """What has been worked out from content alone, by topic. All states of a run share it."""
        self._opened: dict[str, Text] = {}

    def tracked(self, root: Path) -> Iterable[str]:
        """What git tracks in the repository with this root. Raises `PlacementLintError`."""
        from placement_lint.sources.git import Git

        return Git(root).names("ls-files", "--recurse-submodules")

    def real(self, path: str) -> str:
        """The absolute path, with no link in it."""
        return os.path.realpath(os.path.join(self.directory, path))

    def kind(self, path: str, follow: bool = False) -> FileKind | None:
        """What is at the path; with `follow`, at the end of its links."""
        try:
            status = os.stat(os.path.join(self.directory, path), follow_symlinks=follow)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        return _KINDS.get(stat.S_IFMT(status.st_mode), "other")

    def target(self, link: str) -> str:
        return str((self.directory / link).readlink())

    def entries(self, folder: str) -> dict[str, FileKind]:
        """What a folder holds, in no order. Raises `OSError`."""
        with os.scandir(os.path.join(self.directory, folder)) as listing:
            return {
                entry.name: "link" if entry.is_symlink() else "folder" if entry.is_dir() else "file"
                for entry in listing
            }

    def read_file(self, path: str) -> bytes:
        """Raises `OSError` or `RefusedFileError`."""
        location = os.path.join(self.directory, path)
        status = os.stat(location)  # noqa: PTH116
        if not stat.S_ISREG(status.st_mode):
            raise RefusedFileError("it is not a regular file")
        _check_size(status.st_size)
        with open(location, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    def open(self, path: str) -> Text:
        """The file, read once, to ask questions of. States that have it alike share it."""
        if path not in self._opened:
            self._opened[path] = self._open(path)
        return self._opened[path]

    def _open(self, path: str) -> Text:
        try:
            return Text(path, self.read_bytes(path))
        except RefusedFileError as refusal:
            return Text(path, b"", str(refusal))

    @cached_property
    def root(self) -> Path:
        """The repository's top folder; outside a repository, the working directory."""
        return repository_root(self.directory) or self.directory

    @cached_property
    def prefix(self) -> str:
        """The working directory below the root: empty, or such as `deploy/`."""
        return "".join(f"{part}/" for part in self.directory.relative_to(self.root).parts)

    def relative(self, path: str | os.PathLike[str]) -> str:
        """The path as reports show it."""
        return os.path.relpath(self.absolute(path), self.directory).replace(os.sep, "/")

    def absolute(self, path: str | os.PathLike[str]) -> Path:
        return Path(os.path.abspath(os.path.join(self.directory, path)))

    def exists(self, path: str) -> bool:
        """A link that leads nowhere counts."""
        return path in self.buffers or self.kind(path) is not None

    def is_file(self, path: str) -> bool:
        return path in self.buffers or self.kind(path, follow=True) == "file"

    def is_folder(self, path: str) -> bool:
        return self.kind(path, follow=True) == "folder"

    def listing(self, folder: str) -> list[str]:
        """The names in a folder, in order. Raises `OSError`."""
        return sorted(self.entries(folder))

    def read_bytes(self, path: str) -> bytes:
        """Raises `RefusedFileError` for all but a readable, regular file within the size limit."""
        try:
            data = self.buffers[path] if path in self.buffers else self.read_file(path)
        except OSError as error:
            raise RefusedFileError(f"it cannot be opened ({error.strerror})") from None
        _check_size(len(data))
        return data

    def text(self, path: str) -> str:
        """All of the file, on which a stored result then depends; empty if it is refused."""
        try:
            return decode(self.read_bytes(path))
        except RefusedFileError:
            return ""

    def documents(self, path: str) -> list[Document]:
        """The file's readable documents, parsed once."""
        return self.open(path).documents()


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise RefusedFileError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
