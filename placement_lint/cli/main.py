"""The program's entry: turns every way of ending into an exit status."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

_COULD_NOT_DO_THE_JOB = 2
_TRACEBACK = "PLACEMENT_LINT_TRACEBACK"


def run() -> NoReturn:
    """The installed command. It skips Python's teardown, which frees tree nodes one by one."""
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError, KeyboardInterrupt):
            stream.flush()
    os._exit(status)


def main(arguments: list[str] | None = None) -> int:
    # The trees hold millions of objects and no cycles, so collections would only cost time.
    collecting = gc.isenabled()
    gc.disable()
    # As exceptions, these too remove children, temporary folders and half-written files.
    handlers = {
        number: signal.signal(number, _interrupt)
        for name in ("SIGTERM", "SIGHUP")
        if (number := getattr(signal, name, 0)) and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        return _run(arguments)
    except KeyboardInterrupt as interrupt:
        return 128 + int(next(iter(interrupt.args), signal.SIGINT))
    except BrokenPipeError:
        # Python would complain again when it flushes stdout on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if collecting:
            gc.freeze()
            gc.enable()


def _interrupt(number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt(number)


def _run(arguments: list[str] | None) -> int:
    """Imports here, so that Ctrl-C is quiet from the first moment."""
    from placement_lint.cli.output import tell
    from placement_lint.model.errors import PlacementLintError

    try:
        from placement_lint.cli import commands
        from placement_lint.cli.arguments import parse

        parsed = parse(arguments)
        return int(getattr(commands, parsed.command)(parsed))
    except PlacementLintError as error:
        problem = str(error)
    except MemoryError:
        problem = "out of memory"
    except BrokenPipeError:
        raise
    except Exception as error:  # Python would exit with 1, which means findings.
        if os.environ.get(_TRACEBACK):
            raise
        problem = _unexpected(error)
    tell(f"error: {problem}")
    return _COULD_NOT_DO_THE_JOB


def _unexpected(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    what = f"{type(error).__name__}: {str(error)[:200]}"
    return f"this is a bug in placement-lint ({what}); set {_TRACEBACK}=1 to see where"
