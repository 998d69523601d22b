"""Writes files whole or not at all."""

import os
import stat
from pathlib import Path

from placement_lint.model.errors import PlacementLintError


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, keeping its mode. A device or a pipe is written in place."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except BrokenPipeError:
        raise
    except RuntimeError:
        raise PlacementLintError(f"cannot write {path}: it is a link to itself") from None
    except OSError as error:
        raise PlacementLintError(f"cannot write {path}: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
