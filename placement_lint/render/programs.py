"""Finds kustomize and helm, and tells one version of them from another."""

import os
import shutil
from pathlib import Path
from typing import Any

_SPELLINGS = {
    "kustomize": (("kustomize", "build"), ("kubectl", "kustomize")),
    "helm": (("helm", "template"),),
}
PROGRAMS = tuple(_SPELLINGS)
_ASKING_SECONDS = 20


def find_program(program: str) -> tuple[str, ...] | None:
    """The command that renders with `kustomize` or `helm`, if there is one on PATH."""
    for name, verb in _SPELLINGS[program]:
        if location := shutil.which(name):
            return os.path.abspath(location), verb
    return None


def identity(program: str, memory: dict[str, Any]) -> object:
    """What changes with the program's version. It is found once for the run that has `memory`."""
    known = memory.setdefault("identities of programs", {})
    if program not in known:
        known[program] = _identity(program)
    return known[program]


def _identity(program: str) -> object:
    """The file's status, and for a shim the version that it prints.

    No one can set a file's change time, so that stands for a binary, which is too large to hash in
    every run. A version manager's shim stays the same file, and has to be asked.
    """
    command = find_program(program)
    if command is None:
        return None
    file = Path(command[0]).resolve()
    status = file.stat()
    facts = [*command, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns]
    is_shim = status.st_size < 1 << 20 or Path(command[0]).stem not in file.name
    return [*facts, _version(command[0])] if is_shim else facts


def _version(location: str) -> str:
    import subprocess
    import tempfile

    command = [location, "version", *(["--client"] if "kubectl" in Path(location).name else [])]
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=tempfile.gettempdir(),  # Where it renders, so the shim picks the same version.
            timeout=_ASKING_SECONDS,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired) as error:
        return type(error).__name__
