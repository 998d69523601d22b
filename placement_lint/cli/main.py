"""The program's entry: turns every way of ending into an exit status."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

_COULD_NOT_DO_THE_JOB = 2


def run() -> NoReturn:
    """The installed command. It skips Python's teardown, which frees tree nodes one by one."""
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)


def main(arguments: list[str] | None = None) -> int:
    # The trees hold millions of objects and no cycles, so collections would only cost time.
    collecting = gc.isenabled()
    gc.disable()
    terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python would complain again when it flushes stdout on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    finally:
        signal.signal(signal.SIGTERM, terminate)
        if collecting:
            gc.freeze()
            gc.enable()


def _run(arguments: list[str] | None) -> int:
    """Imports here, so that Ctrl-C is quiet from the first moment."""
    from placement_lint.cli import commands
    from placement_lint.cli.arguments import parse
    from placement_lint.cli.output import tell
    from placement_lint.model.errors import PlacementLintError

    try:
        parsed = parse(arguments)
        return int(getattr(commands, parsed.command)(parsed))
    except PlacementLintError as error:
        tell(f"error: {error}")
    except MemoryError:
        tell("error: out of memory")
    return _COULD_NOT_DO_THE_JOB
