"""Runs kustomize and helm: in parallel, within limits, and with nothing of the user's to hand."""

import errno
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from placement_lint.model.errors import PlacementLintError
from placement_lint.render.refusal import NotRenderedError
from placement_lint.sources import limits, relevance

_SPELLINGS = {
    "kustomize": (("kustomize", "build"), ("kubectl", "kustomize")),
    "helm": (("helm", "template"),),
}
_WITHHELD = ("GIT_", "HELM_", "KUBE", "KUSTOMIZE_")
_HELM_FOLDERS = ("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_PLUGINS")
_SEPARATOR = re.compile(r"^---\n", re.M)
_WRAPPING = re.compile(r"(?:recursed accumulation of (?:path|component)|target for path) '[^']*': ")
_LONGEST_COMPLAINT = 240
_OUT_OF_ROOM = re.compile(r"no space left on device|disk quota exceeded|too many open files", re.I)
_OF_THE_INPUT = (errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.E2BIG)


def find_program(program: str) -> tuple[str, ...] | None:
    """The command that renders with `kustomize` or `helm`, if there is one on PATH."""
    for name, verb in _SPELLINGS[program]:
        if location := shutil.which(name):
            return os.path.abspath(location), verb
    return None


class Runner:
    """Owns a temporary folder and the children. `close` leaves neither behind."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._scratch = tempfile.TemporaryDirectory(prefix="placement-lint-")
        self.folder = Path(self._scratch.name).resolve()
        self._pool = ThreadPoolExecutor(_cores())
        self._staged: dict[Hashable, Path] = {}
        self._started: dict[tuple[str, ...], Future[list[str]]] = {}
        self._texts: dict[str, str] = {}
        self._children: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                _kill(child)
        self._pool.shutdown(cancel_futures=True)
        self._scratch.cleanup()

    def stage(
        self,
        key: Hashable,
        files: Callable[[], Iterable[tuple[str, bytes]]],
        links: Mapping[str, str] | None = None,
    ) -> Path:
        """A new folder, directly inside `folder`, with the files and links. One for each key."""
        if key not in self._staged:
            try:
                staged = Path(tempfile.mkdtemp(dir=self.folder))
                for name, data in files():
                    (staged / name).parent.mkdir(parents=True, exist_ok=True)
                    (staged / name).write_bytes(data)
                for name, target in sorted((links or {}).items()):
                    with suppress(FileExistsError):
                        (staged / name).parent.mkdir(parents=True, exist_ok=True)
                        (staged / name).symlink_to(staged / target)
            except OSError as error:
                raise _failure("no temporary copy", error) from None
            self._staged[key] = staged
        return self._staged[key]

    def start(self, program: str, *arguments: str) -> Future[list[str]]:
        """The text of each document that the program prints, less CustomResourceDefinitions."""
        key = (program, *arguments)
        if key not in self._started:
            command = [*(find_program(program) or (program,)), *arguments]
            self._started[key] = self._pool.submit(self._documents, program, command)
        return self._started[key]

    @cached_property
    def _environment(self) -> dict[str, str]:
        kept = {name: text for name, text in os.environ.items() if not name.startswith(_WITHHELD)}
        private = dict.fromkeys((*_HELM_FOLDERS, "KUBECONFIG"), str(self.folder / "none"))
        # Remote bases are refused beforehand; were one missed, git would have no protocol for it.
        guards = {"GIT_ALLOW_PROTOCOL": "none", "HELM_NO_PLUGINS": "1", "KUBERC": "off"}
        # These programs are short-lived, and gain by collecting garbage less often.
        return {"GOGC": "400", **kept, **private, **guards, "TMPDIR": str(self.folder)}

    def _documents(self, program: str, command: list[str]) -> list[str]:
        try:
            text = self._output(program, command).decode(errors="replace")
        except OSError as error:
            raise _failure(f"{program} cannot be run", error) from None
        # Overlays repeat most of their base, so equal texts are kept once.
        return [
            self._texts.setdefault(part, part)
            for part in _SEPARATOR.split(text)
            if part.strip() and not relevance.is_definition(part)
        ]

    def _output(self, program: str, command: list[str]) -> bytes:
        started = time.monotonic()
        with tempfile.TemporaryFile(dir=self.folder) as errors:
            child = self._spawn(command, errors.fileno())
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
        is_killed = child.returncode < 0 and not self._closed
        if is_killed or (child.returncode and _OUT_OF_ROOM.search(complaint)):
            raise PlacementLintError(
                f"{program} could not finish: {self._gist(complaint, child.returncode)}"
            )
        if child.returncode:
            raise NotRenderedError(
                "failed-build", f"{program} failed ({self._gist(complaint, child.returncode)})"
            )
        return output

    def _spawn(self, command: list[str], errors: int) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise NotRenderedError("failed-build", "interrupted")
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.folder,
                env=self._environment,
                start_new_session=True,  # A version manager's shim has children of its own.
            )
            self._children.add(child)
        return child

    def _gist(self, complaint: str, status: int) -> str:
        """The cause on one line, free of the absolute paths that differ from run to run."""
        error = re.split(r"(?m)^[Ee]rror: ", complaint, maxsplit=1)[-1]
        error = error.partition("\nUse --debug")[0]
        # Kustomize wraps the cause once for each kustomization on the way to it.
        error = _WRAPPING.split(error)[-1].replace(f"{self._directory}/", "")
        error = re.sub(rf"{re.escape(str(self.folder))}/\w+/?", "", " ".join(error.split()))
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
