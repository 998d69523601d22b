"""Where reports go. Stdout holds the report alone; all else goes to stderr."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from placement_lint.model.errors import PlacementLintError
from placement_lint.report.escaping import printable
from placement_lint.sources.writing import write_whole


def wants_color(output: str | None) -> bool:
    on_terminal = output in (None, "-") and sys.stdout is not None and sys.stdout.isatty()
    return on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def deliver(report: str, output: str | None) -> None:
    """Always as UTF-8, whatever the locale."""
    data = report.encode("utf-8", "backslashreplace")
    if output not in (None, "-"):
        write_whole(Path(output or ""), data)
        return
    if sys.stdout is None:
        raise PlacementLintError("cannot write the report: stdout is closed")
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PlacementLintError(f"cannot write the report: {error.strerror}") from None


def tell(message: str) -> None:
    remark(printable(f"placement-lint: {message}") + "\n")


def remark(lines: str) -> None:
    """A stderr that is closed or full changes neither the report nor the exit status."""
    if sys.stderr is not None:
        with suppress(OSError):
            sys.stderr.write(lines)
