"""Stored results, which are disposable: whatever goes wrong here is a miss, and no more."""

import hashlib
import json
import os
import stat
import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from placement_lint.cache.folder import make_private

LIMIT_BYTES = 256 << 20
_PART = "results"


def key_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:40]


class Results:
    """Each is a file named by its key: a checksum of the key and the data, then the data, in JSON.

    With no `cache` nothing is kept between runs.
    """

    def __init__(self, cache: Path | None = None) -> None:
        self._cache = cache
        self._has_grown = False

    @cached_property
    def folder(self) -> Path | None:
        """None if it cannot be had, or is another user's, who could have put anything there."""
        with suppress(OSError):
            if self._cache is None:
                return None
            folder = self._cache / _PART
            status = (folder if folder.is_dir() else make_private(self._cache, _PART)).stat()
            if not hasattr(os, "geteuid"):
                return folder
            if status.st_uid == os.geteuid():
                if stat.S_IMODE(status.st_mode) & 0o077:
                    folder.chmod(0o700)
                return folder
        return None

    def get(self, key: str) -> bytes | None:
        if self.folder is None or not (file := self.folder / key).is_file():
            return None
        try:
            checksum, _, data = file.read_bytes().partition(b"\n")
        except OSError:
            return None
        with suppress(OSError):
            os.utime(file)  # The one that was used longest ago is the first to go.
        return data if checksum == _checksum(key, data) else None

    def put(self, key: str, data: bytes) -> None:
        if self.folder is None or len(data) > LIMIT_BYTES // 8:
            return
        draft = self.folder / f"{key}.{os.getpid()}.{threading.get_ident()}"
        try:
            with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(_checksum(key, data) + b"\n" + data)
            draft.replace(self.folder / key)
            self._has_grown = True
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def trim(self) -> None:
        """Keep the folder within its limit."""
        if not self._has_grown or self.folder is None:
            return
        self._has_grown, room = False, LIMIT_BYTES
        with suppress(OSError), os.scandir(self.folder) as listing:
            files = [(entry.stat(), entry.path) for entry in listing if entry.name != ".gitignore"]
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
                room -= max(status.st_size, 4096)
                if room < 0:
                    Path(path).unlink(missing_ok=True)


def _checksum(key: str, data: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(data)
    return digest.hexdigest().encode()
