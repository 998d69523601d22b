"""Writes a file whole or not at all, and leaves it its owner, its mode and its other names."""

import errno
import os
import shutil
from pathlib import Path

from placement_lint.model.errors import PlacementLintError

_MOST_LINKS = 40


def write_whole(path: Path, data: bytes) -> None:
    """Raises `PlacementLintError` with the reason. A stream or a device is written in place."""
    require_writable(path)
    try:
        if (descriptor := _descriptor(path)) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif is_stream(path):
            path.write_bytes(data)
        elif not _replace(target := Path(os.path.realpath(path)), data):
            with target.open("r+b") as file:
                file.write(data)
                file.truncate()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PlacementLintError(f"cannot write {path}: {error.strerror}") from None


def is_stream(path: Path) -> bool:
    """Whether writing adds to what is there: a pipe, a device, or one of our own open files."""
    if _descriptor(path) is not None:
        return True
    return os.access(path, os.F_OK) and not os.path.isfile(path) and not os.path.isdir(path)


def require_writable(path: Path) -> None:
    if reason := _obstacle(path):
        raise PlacementLintError(f"cannot write {path}: {reason}")


def _obstacle(path: Path) -> str:
    target = Path(os.path.realpath(path))
    if is_stream(path):
        return ""
    if os.path.islink(target):
        return "it is a link to itself"
    if os.path.isdir(target):
        return os.strerror(errno.EISDIR)
    if not os.path.isdir(target.parent):
        return os.strerror(errno.ENOENT)
    # The system lets root write to any file, so the mode is asked too.
    if os.path.isfile(target) and not (
        target.stat().st_mode & 0o222 and os.access(target, os.W_OK)
    ):
        return "it is read-only"
    return ""


def _descriptor(path: Path) -> int | None:
    """The open file behind `/dev/stdout` or `/dev/fd/3`. Opening it anew would empty a log."""
    open_files = os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == open_files:
            return int(path.name)
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, data: bytes) -> bool:
    """Put a new file in the target's place, unless it could not be the same in all but its text.

    The draft is written in either case, so that a full disk shows before the target is touched.
    """
    draft = target.with_name(f".placement-lint-{os.getpid()}.tmp")
    before = target.stat() if target.exists() else None
    try:
        with draft.open("xb") as file:
            if before:
                shutil.copymode(target, draft)
            file.write(data)
        if before:
            made = draft.stat()
            if before.st_nlink > 1:
                return False
            if (made.st_uid, made.st_gid) != (before.st_uid, before.st_gid):
                os.chown(draft, before.st_uid, before.st_gid)
            shutil.copystat(target, draft)
            os.utime(draft)
        draft.replace(target)
    except OSError as error:
        # Not ours to give away, in a folder that is not ours, or mounted into a container.
        if before and error.errno in (errno.EPERM, errno.EACCES, errno.EBUSY, errno.EROFS):
            return False
        raise
    finally:
        if os.path.lexists(draft):
            draft.unlink()
    return True
