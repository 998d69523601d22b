"""Arithmetic on paths as reports show them: relative, and with `/`. No file is touched."""

import posixpath
from functools import lru_cache
from itertools import takewhile

DOWNLOADED = "(downloaded "
"""How the folder of a download begins. It is on no disk, and no report points into it."""


def download_of(path: str) -> str:
    """The folder of the download that holds the path; empty for a path of the user's."""
    return path.partition("/")[0] if path.startswith(DOWNLOADED) else ""


def parent(path: str) -> str:
    return posixpath.dirname(path) or "."


def join(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


def beside(path: str, name: str) -> str:
    """What `name` means when the file at `path` gives it."""
    return join(parent(path), name)


@lru_cache(maxsize=1 << 14)
def shared_folders(one: str, other: str) -> int:
    """How many leading parts two paths have in common."""
    pairs = zip(one.split("/"), other.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
