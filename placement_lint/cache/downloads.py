"""The downloads: one zip file for each `Remote`.

A single file is put in place by one rename, so it is there whole or not at all. Its checksums show
damage, and no name or link in it ever reaches the file system.
"""

import hashlib
import io
import json
import os
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from placement_lint.cache.folder import make_private
from placement_lint.model.remote import Remote

_FORMAT = 1
_PART = "downloads"
_UNFINISHED = ".part"
_ABANDONED_SECONDS = 24 * 3600
# Smaller entries are held in memory: hundreds of open files would pass macOS's limit.
_SMALL_BYTES = 4 << 20
_DAMAGE = (OSError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


class Receipt(NamedTuple):
    """What a download turned out to be.

    `resolved` is the version or commit, `checksum` what its source calls this content, if anything.
    It is `pinned` if asking again should give the same. `hosts` are those that were asked.
    """

    resolved: str = ""
    checksum: str = ""
    pinned: bool = False
    hosts: tuple[str, ...] = ()


class Entry:
    """`digest` stands for all of its files."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        about = json.loads(archive.comment)
        if about["format"] != _FORMAT:
            raise ValueError("another format")
        self._archive = archive
        self.title = str(about["title"])
        self.digest = f"{int(about['digest'], 16):016x}"
        hosts = tuple(map(str, about["hosts"]))
        self.receipt = Receipt(
            str(about["resolved"]), str(about["checksum"]), bool(about["pinned"]), hosts
        )

    def names(self) -> list[str]:
        return self._archive.namelist()

    def read(self, name: str) -> bytes:
        """Raises `OSError`."""
        try:
            return self._archive.read(name)
        except _DAMAGE:
            raise OSError(0, "its download is damaged: run `placement-lint download`") from None

    def is_whole(self) -> bool:
        digest = hashlib.sha256()
        try:
            for name in self.names():
                digest.update(_fingerprint(name, self.read(name)))
        except OSError:
            return False
        return digest.hexdigest().startswith(self.digest)


class Downloads:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self.folder = cache / _PART

    def find(self, remote: Remote, verify: bool = False) -> Entry | None:
        """A damaged entry is as good as none. Unless `verify`, a large one shows it when read."""
        return _open(self._file(remote), verify)

    def store(self, remote: Remote, receipt: Receipt, files: Iterable[tuple[str, bytes]]) -> None:
        folder = make_private(self._cache, _PART)
        descriptor, unfinished = tempfile.mkstemp(_UNFINISHED, dir=folder)
        try:
            with os.fdopen(descriptor, "wb") as stream:
                _write(stream, remote, receipt, files)
            Path(unfinished).replace(self._file(remote))
        finally:
            Path(unfinished).unlink(missing_ok=True)

    def others(self, kept: Iterable[Remote]) -> dict[Path, str]:
        """The files of all entries but these, each with its title."""
        files = set(self.folder.glob(f"{'[0-9a-f]' * 32}.zip")) - set(map(self._file, kept))
        entries = {file: _open(file, verify=False) for file in sorted(files)}
        return {file: e.title if e else "a damaged entry" for file, e in entries.items()}

    def sweep(self) -> None:
        """Remove what killed runs left. Another run may still be writing the younger files."""
        for file in self.folder.glob(f"tmp*{_UNFINISHED}"):
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _ABANDONED_SECONDS:
                    file.unlink()

    def _file(self, remote: Remote) -> Path:
        query = remote.url.partition("?")[2]
        key = json.dumps([remote.kind, remote.source, query, remote.name, remote.version])
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.zip"


def _open(file: Path, verify: bool) -> Entry | None:
    try:
        is_small = file.stat().st_size <= _SMALL_BYTES
        entry = Entry(zipfile.ZipFile(io.BytesIO(file.read_bytes()) if is_small else file))
    except (*_DAMAGE, KeyError, TypeError):
        return None
    return entry if not (is_small or verify) or entry.is_whole() else None


def _write(
    stream: io.BufferedWriter, remote: Remote, receipt: Receipt, files: Iterable[tuple[str, bytes]]
) -> None:
    digest = hashlib.sha256()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files:
            archive.writestr(name, data)
            digest.update(_fingerprint(name, data))
        about = {"format": _FORMAT, "title": remote.title[:500], "digest": digest.hexdigest()[:16]}
        archive.comment = json.dumps(about | receipt._asdict()).encode()


def _fingerprint(name: str, data: bytes) -> bytes:
    return name.encode() + b"\0" + hashlib.sha256(data).digest()
