"""Runs helm and git with the user's logins, but with no terminal to ask on, and within limits."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from placement_lint.download import limits
from placement_lint.download.failure import DownloadError

_POLL_SECONDS = 0.25


class Programs:
    """Setting `stopped` ends all that are running."""

    def __init__(self) -> None:
        self.stopped = threading.Event()

    def run(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        stdin: bytes = b"",
    ) -> Path:
        """Returns a file in `folder` with all that it printed."""
        name, *arguments = command
        if not (program := shutil.which(name)):
            raise DownloadError(f"it needs {name} on PATH")
        with (
            tempfile.TemporaryFile(dir=folder) as given,
            tempfile.NamedTemporaryFile(dir=folder, delete=False) as printed,
            tempfile.TemporaryFile(dir=folder) as errors,
        ):
            given.write(stdin)
            given.seek(0)
            child = subprocess.Popen(
                [os.path.abspath(program), *arguments],
                cwd=folder,
                env=environment,
                stdin=given,
                stdout=printed,
                stderr=errors,
                start_new_session=True,
            )
            if self._wait(child, name, folder):
                errors.seek(0)
                complaint = errors.read(1 << 16).decode(errors="replace")
                raise DownloadError.from_complaint(name, complaint.replace(str(folder), "."))
        return Path(printed.name)

    def _wait(self, child: subprocess.Popen[bytes], name: str, folder: Path) -> int:
        deadline = time.monotonic() + limits.SECONDS
        try:
            while not self.stopped.is_set():
                with suppress(subprocess.TimeoutExpired):
                    return child.wait(_POLL_SECONDS)
                if time.monotonic() > deadline:
                    raise DownloadError(f"{name} took more than {limits.SECONDS} seconds")
                if _size(folder) > 2 * limits.GIT_BYTES:
                    raise DownloadError.too_large(limits.GIT_BYTES)
            raise DownloadError("it was interrupted")
        finally:
            if child.returncode is None:
                # The group holds its helpers too: ssh, git-remote-https.
                with suppress(OSError, AttributeError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.kill()
                child.wait()


def _size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += Path(parent, name).lstat().st_size
    return size
