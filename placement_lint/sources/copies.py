"""Another state of a tree, laid out as real files, since kustomize and helm read no others."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from placement_lint.model.errors import PlacementLintError
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.walk import is_manifest_name

LARGE_BYTES = 1 << 20


def lay_out(
    scratch: str,
    snapshot: Snapshot,
    roots: Iterable[Path],
    same: Iterable[str],
    other: Mapping[str, bytes],
    links: Collection[str] = (),
) -> Snapshot:
    """A snapshot in `scratch` in which each relative path means what it does in `snapshot`.

    `roots` become repositories. The `same` files are copied, and the `other` ones get these bytes,
    which for `links` are their targets. All are named by absolute path.

    Folders come first and links last, so that nothing is written through a link. Files are copied
    because a hard link would alter their change time, which git's index records.
    """
    top = os.path.realpath(scratch)

    def copy_of(path: str) -> Path:
        return Path(top + os.path.splitdrive(path)[1])

    files = {*same, *other}
    targets = {path: os.fsdecode(other[path]) for path in links}
    folders = {str(snapshot.directory), *(f"{root}/.git" for root in roots)}
    try:
        for folder in folders | set(map(os.path.dirname, files)):
            copy_of(folder).mkdir(parents=True, exist_ok=True)
        for path in files - targets.keys():
            # What is absent, unreadable or in the way of a folder stays out.
            with suppress(
                FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError
            ):
                if path in other:
                    copy_of(path).write_bytes(other[path])
                elif os.path.islink(path):
                    targets[path] = str(Path(path).readlink())
                elif os.path.isfile(path) and (data := _unless_bulk(path)) is not None:
                    copy_of(path).write_bytes(data)
    except OSError as error:
        raise PlacementLintError(f"cannot write a temporary copy: {error.strerror}") from None
    for path, target in targets.items():
        with suppress(OSError, ValueError):
            copy_of(path).symlink_to(target)
    return Snapshot(
        copy_of(str(snapshot.directory)),
        tracked=lambda root: snapshot.tracked(Path(str(root).removeprefix(top))),
    )


def _unless_bulk(path: str) -> bytes | None:
    """A file's bytes, unless it is large, binary and no chart: nothing would read it."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        head = file.read(LARGE_BYTES)
        is_bulk = len(head) == LARGE_BYTES and b"\0" in head
        if is_bulk and not (path.endswith(".tgz") or is_manifest_name(path)):
            return None
        return head + file.read()
