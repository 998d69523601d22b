"""Access to the files of one run, by the paths that reports show."""

import json
import os
import re
import stat
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from placement_lint.model.document import Document
from placement_lint.sources import limits
from placement_lint.sources.documents import Contents, read_documents
from placement_lint.sources.walk import Tracked, repository_root, tracked_files

STDIN = "<stdin>"


class RefusedFileError(Exception):
    """The message is a clause: `it is a named pipe`."""


def decode_exactly(data: bytes) -> str:
    """Text as kubectl reads it, UTF-16 included. Bytes that are not text become U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")


def decode(data: bytes) -> str:
    """The text with a line feed for each lone carriage return, which ends a line in YAML too."""
    text = decode_exactly(data)
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


@dataclass
class Snapshot:
    """Paths are relative to `directory`, with `/`.

    `buffers` stand in for files: stdin, a pipe that can be read only once, or fixed text that is
    not yet written.
    """

    directory: Path
    buffers: dict[str, bytes] = field(default_factory=dict)
    tracked: Tracked = tracked_files
    _documents: dict[str, list[Document]] = field(default_factory=dict, repr=False)
    _scanned: dict[str, Contents] = field(default_factory=dict, repr=False)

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

    def real(self, path: str) -> str:
        """The absolute path, with no link in it."""
        return os.path.realpath(os.path.join(self.directory, path))

    def is_file(self, path: str) -> bool:
        return path in self.buffers or os.path.isfile(os.path.join(self.directory, path))

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self.directory, path))

    def listing(self, folder: str) -> list[str]:
        """The names in a folder, in order. Raises `OSError`."""
        return sorted(entry.name for entry in self.absolute(folder).iterdir())

    def read_bytes(self, path: str) -> bytes:
        """Raises `RefusedFileError` for all but a readable, regular file within the size limit."""
        try:
            data = self.buffers[path] if path in self.buffers else self._read(path)
        except OSError as error:
            raise RefusedFileError(f"it cannot be opened ({error.strerror})") from None
        _check_size(len(data))
        return data

    def _read(self, path: str) -> bytes:
        location = os.path.join(self.directory, path)
        status = os.stat(location)  # noqa: PTH116
        if not stat.S_ISREG(status.st_mode):
            raise RefusedFileError("it is not a regular file")
        _check_size(status.st_size)
        with open(location, "rb", buffering=0) as file:  # noqa: PTH123
            return file.read()

    def text(self, path: str) -> str:
        """The file's text; empty if it is refused."""
        try:
            return decode(self.read_bytes(path))
        except RefusedFileError:
            return ""

    def documents(self, path: str) -> list[Document]:
        """The file's readable documents, parsed once."""
        if path not in self._documents:
            contents = self._scanned.get(path) or read_documents(self.text(path), path)
            self._documents[path] = contents.every_document(path)
        return self._documents[path]

    def remember(self, path: str, contents: Contents) -> None:
        """Spare `documents` a second parse of what a scan has read."""
        self._scanned[path] = contents
        self._documents.pop(path, None)


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise RefusedFileError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
