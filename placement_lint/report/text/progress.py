"""A progress bar for long runs."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from placement_lint.model.options import Progress

if TYPE_CHECKING:
    import rich.progress

_PATIENCE_SECONDS = 0.5
_FRAME_SECONDS = 0.1


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A callback that draws a bar on stderr once the run has taken a moment; None off a terminal.

    The bar is erased on leaving, however the run ends.
    """
    if not (sys.stderr and sys.stderr.isatty()) or os.environ.get("TERM") == "dumb":
        yield None
        return
    with closing(_Bar()) as bar:
        yield bar.update


class _Bar:
    """Draws only when it is told of progress, so there is no thread for a fork to trip over."""

    def __init__(self) -> None:
        self._next_frame = time.monotonic() + _PATIENCE_SECONDS
        self._display: rich.progress.Progress | None = None

    def update(self, stage: str, done: int, total: int) -> None:
        if (now := time.monotonic()) < self._next_frame:
            return
        self._next_frame = now + _FRAME_SECONDS
        display = self._display = self._display or _new_display()
        display.update(display.task_ids[0], description=stage, completed=done, total=total)
        display.start()
        display.refresh()

    def close(self) -> None:
        if self._display:
            self._display.stop()


def _new_display() -> rich.progress.Progress:
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    display.add_task("")
    return display
