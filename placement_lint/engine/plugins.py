"""What else is installed. Looking costs a tenth of what importing `importlib.metadata` does."""

import sys
from functools import cache
from pathlib import Path

GROUP = "placement_lint.rules"


@cache
def _folders(search_path: tuple[str, ...]) -> list[Path]:
    return [info for folder in search_path for info in sorted(Path(folder).glob("*-info"))]


def distributions() -> list[str]:
    """Each name holds a version."""
    return [folder.name for folder in _folders(tuple(sys.path))]


def has_plugins() -> bool:
    """Whether another distribution offers rules."""
    files = (folder / "entry_points.txt" for folder in _folders(tuple(sys.path)))
    return any(file.is_file() and f"[{GROUP}]".encode() in file.read_bytes() for file in files)
