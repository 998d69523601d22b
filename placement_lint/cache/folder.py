"""Where the cache is."""

import os
from pathlib import Path

VARIABLE = "PLACEMENT_LINT_CACHE"


def cache_folder(given: str | None) -> Path:
    """`--cache-dir`, else the variable, else the user's cache folder. It need not exist."""
    if chosen := given or os.environ.get(VARIABLE):
        return Path(os.path.abspath(Path(chosen).expanduser()))
    from platformdirs import user_cache_path

    return user_cache_path("placement-lint", appauthor=False)


def make_private(cache: Path, part: str) -> Path:
    """Make a folder of the cache, which only the user may read and git leaves alone."""
    folder = cache / part
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    # GitLab keeps a cache only inside the checkout.
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_text("*\n", "utf-8")
    return folder
