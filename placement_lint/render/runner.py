"""Runs kustomize and helm: in parallel, within limits, and with nothing of the user's to hand.

A program sees a folder with its input and nothing else. So the input is a complete key to its
output, which is kept for the other states of this run, and for later runs.
"""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from placement_lint.cache.results import Results, key_of
from placement_lint.model.errors import PlacementLintError
from placement_lint.render.programs import find_program, identity
from placement_lint.render.refusal import NotRenderedError
from placement_lint.render.runs import Outcome, Run, Runs
from placement_lint.sources import limits, relevance
from placement_lint.sources.text import Text, digest_of

INPUT = "lint-input"
"""The folder to put a repository's files in. Messages leave it out of their paths."""
_FORMAT = 1
_WITHHELD = ("GIT_", "HELM_", "KUBE", "KUSTOMIZE_")
_HELM_FOLDERS = ("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS")
_SEPARATOR = re.compile(r"^---\n", re.M)
_WRAPPING = re.compile(r"(?:recursed accumulation of (?:path|component)|target for path) '[^']*': ")
_LONGEST_COMPLAINT = 240
_OUT_OF_ROOM = re.compile(r"no space left on device|disk quota exceeded|too many open files", re.I)
_OF_THE_INPUT = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.E2BIG)


class Runner:
    """Owns a temporary folder and the children. `close` leaves neither behind."""

    def __init__(self, results: Results, memory: dict[str, Any]) -> None:
        self._results = results
        self._runs = Runs.of(memory)
        self._digests: dict[bytes, str] = memory.setdefault("digests", {})
        self._memory = memory
        self._pool = ThreadPoolExecutor(_cores())
        self._started: dict[str, Future[list[str]]] = {}
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._children: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                _kill(child)
        self._pool.shutdown(cancel_futures=True)
        if self._scratch:
            self._scratch.cleanup()
        self._results.trim()

    def start(
        self,
        program: str,
        *arguments: str,
        files: Iterable[tuple[str, bytes | Text]],
        links: Mapping[str, str] | None = None,
        quicker: Callable[[], dict[str, bytes]] = dict,
    ) -> Future[list[str]]:
        """The text of each document that the program prints, less CustomResourceDefinitions.

        `quicker` gives files to lay over the others, with which it prints the same sooner.
        """
        given = Run(program, arguments, dict(files), links or {})
        digests = sorted((name, self._digest(file)) for name, file in given.files.items())
        version = identity(program, self._memory) if self._results.folder else None
        key = key_of(_FORMAT, program, version, arguments, digests, sorted(given.links.items()))
        copies = tuple(file for file in given.files.values() if isinstance(file, Text))
        for copy in copies:
            copy.was_copied = True
        if copies and self._results.folder:
            self._runs.on_copies.setdefault((key, copies), given)
        if key not in self._started:
            outcome = self._runs.outcomes.get(key) or self._stored(key)
            if outcome is None:
                self._scratch = self._scratch or _scratch_folder()
                given = given._replace(files={**given.files, **quicker()})
                self._started[key] = self._pool.submit(self._run, key, given)
            else:
                self._started[key] = _done(outcome)
        return self._started[key]

    def _digest(self, file: bytes | Text) -> str:
        if isinstance(file, Text):
            return file.digest
        return self._digests.get(file) or self._digests.setdefault(file, digest_of(file))

    def _stored(self, key: str) -> Outcome | None:
        data = self._results.get(key)
        return None if data is None else self._runs.remember(key, Outcome(*json.loads(data)))

    def _run(self, key: str, given: Run) -> list[str]:
        folder = Path(self._scratch.name if self._scratch else "").resolve() / key[:16]
        try:
            _lay_out(folder, given)
        except OSError as error:
            raise _failure("no temporary copy", error) from None
        try:
            output, failure = self._output(given, folder)
        except OSError as error:
            raise _failure(f"{given.program} cannot be run", error) from None
        shutil.rmtree(folder, ignore_errors=True)
        parts = _SEPARATOR.split(output.decode(errors="replace"))
        texts = [part for part in parts if part.strip() and not relevance.is_definition(part)]
        outcome = self._runs.remember(key, Outcome(texts, failure))
        self._results.put(key, json.dumps(outcome).encode())
        return _done(outcome).result()

    def _output(self, given: Run, folder: Path) -> tuple[bytes, str]:
        """What it printed, or why it failed. Raises what another run might not meet."""
        program, started = given.program, time.monotonic()
        with tempfile.TemporaryFile(dir=folder) as errors:
            command = [*(find_program(program) or (program,)), *given.arguments]
            child = self._spawn(command, folder, errors.fileno())
            timer = threading.Timer(limits.RENDER_SECONDS, _kill, [child])
            timer.start()
            try:
                with child:
                    output = child.stdout.read(limits.FILE_BYTES + 1) if child.stdout else b""
                    if len(output) > limits.FILE_BYTES:
                        _kill(child)
            finally:
                timer.cancel()
                with self._lock:
                    self._children.discard(child)
            errors.seek(0)
            complaint = errors.read(1 << 16).decode(errors="replace")
        remedy = "Split or simplify it, or exclude it in the config."
        if child.returncode and time.monotonic() - started >= limits.RENDER_SECONDS:
            reason = f"{program} took more than {limits.RENDER_SECONDS} seconds to render it"
            raise NotRenderedError("unreadable", reason, remedy=remedy)
        if len(output) > limits.FILE_BYTES:
            reason = f"it renders to more than {limits.FILE_BYTES >> 20} MiB"
            raise NotRenderedError("unreadable", reason, remedy=remedy)
        if not child.returncode:
            return output, ""
        gist = _gist(complaint, child.returncode, folder)
        if child.returncode < 0 or _OUT_OF_ROOM.search(complaint):
            raise PlacementLintError(f"{program} could not finish: {gist}")
        return b"", f"{program} failed ({gist})"

    def _spawn(self, command: list[str], folder: Path, errors: int) -> subprocess.Popen[bytes]:
        private = dict.fromkeys((*_HELM_FOLDERS, "KUBECONFIG"), str(folder / "none"))
        with self._lock:
            if self._closed:
                raise NotRenderedError("failed-build", "interrupted")
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=folder,
                env={**self._environment, **private, "TMPDIR": str(folder)},
                start_new_session=True,  # A version manager's shim has children of its own.
            )
            self._children.add(child)
        return child

    @cached_property
    def _environment(self) -> dict[str, str]:
        kept = {name: text for name, text in os.environ.items() if not name.startswith(_WITHHELD)}
        # Remote bases are refused beforehand; were one missed, git would have no protocol for it.
        guards = {"GIT_ALLOW_PROTOCOL": "none", "HELM_NO_PLUGINS": "1", "KUBERC": "off"}
        # These programs are short-lived, and gain by collecting garbage less often.
        return {"GOGC": "400", **kept, **guards}


def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    try:
        return tempfile.TemporaryDirectory(prefix="placement-lint-")
    except OSError as error:
        raise _failure("no temporary folder", error) from None


def _lay_out(folder: Path, given: Run) -> None:
    for parent in {(folder / name).parent for name in given.files}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, file in given.files.items():
        (folder / name).write_bytes(file.data if isinstance(file, Text) else file)
    for name, target in sorted(given.links.items()):
        with suppress(FileExistsError):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(folder / target)


def _done(outcome: Outcome) -> Future[list[str]]:
    future: Future[list[str]] = Future()
    if outcome.failure:
        future.set_exception(NotRenderedError("failed-build", outcome.failure))
    else:
        future.set_result(outcome.texts)
    return future


def _gist(complaint: str, status: int, folder: Path) -> str:
    """The cause on one line, free of the absolute paths that differ from run to run."""
    error = re.split(r"(?m)^[Ee]rror: ", complaint, maxsplit=1)[-1]
    error = error.partition("\nUse --debug")[0]
    # Kustomize wraps the cause once for each kustomization on the way to it.
    error = " ".join(_WRAPPING.split(error)[-1].split())
    error = re.sub(rf"(?:{re.escape(str(folder))}|\.\.)/{INPUT}/?", "", error).replace(
        f"{folder}/", ""
    )
    if len(error) > _LONGEST_COMPLAINT:
        error = f"{error[: _LONGEST_COMPLAINT // 3]} … {error[-_LONGEST_COMPLAINT * 2 // 3 :]}"
    return error or f"exit status {status}"


def _failure(what: str, error: OSError) -> Exception:
    """The repository's own names may be unfit for files. Any other failure is the machine's."""
    reason = f"{what} ({error.strerror})"
    if error.errno in _OF_THE_INPUT:
        return NotRenderedError("failed-build", reason)
    return PlacementLintError(reason)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _kill(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(child.pid, signal.SIGKILL)
        else:
            child.kill()
