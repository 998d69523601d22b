"""Has jsonnet evaluated in a child process, since a library call cannot be stopped."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources import limits

_MEMORY = 2 << 30
_LONGEST_OUTPUT = 64 << 20
_MOST_STOPPED = 2
_SIMPLIFY = "Simplify it, or exclude it in the config."

Import = Callable[[str, str], tuple[str | None, str]]
"""From the importer's folder and the name, the file's path and text; or None and the reason."""


class JsonnetError(Exception):
    """The library's message."""


class Evaluator:
    """One child serves file after file, until one of them brings it down."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._stopped = 0

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError):
                child.communicate()

    def evaluate(self, path: str, text: str, codes: Mapping[str, str], imported: Import) -> Any:
        """Raises `JsonnetError`, or `NotRenderedError` past a limit."""
        if self._stopped >= _MOST_STOPPED:
            reason = "other jsonnet files took all the time"
            raise NotRenderedError("not-evaluated", reason, remedy=_SIMPLIFY)
        child = self._child = self._child or _spawn()
        started = time.monotonic()
        timer = threading.Timer(limits.JSONNET_SECONDS, child.kill)
        timer.start()
        try:
            kind, content = _exchange(child, [path, text, codes])
            while kind == "import":
                kind, content = _exchange(child, imported(*content))
            if kind == "error":
                raise JsonnetError(content)
            return json.loads(content)
        except (OSError, ValueError, RecursionError):
            self.close()
            reason = "its jsonnet needs too much memory or nests too deeply"
            if time.monotonic() - started >= limits.JSONNET_SECONDS:
                self._stopped += 1
                reason = f"its jsonnet takes more than {limits.JSONNET_SECONDS} seconds"
            raise NotRenderedError("unreadable", reason, remedy=_SIMPLIFY) from None
        finally:
            timer.cancel()


def _spawn() -> subprocess.Popen[bytes]:
    worker = Path(__file__).with_name("worker.py")
    # With -P, no module of the repository or beside the script can take a library's place.
    command = [sys.executable, "-P", str(worker), str(_MEMORY), str(limits.RENDER_SECONDS)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _exchange(child: subprocess.Popen[bytes], message: object) -> Any:
    assert child.stdin and child.stdout
    child.stdin.write(json.dumps(message).encode() + b"\n")
    child.stdin.flush()
    return json.loads(child.stdout.readline(_LONGEST_OUTPUT))
