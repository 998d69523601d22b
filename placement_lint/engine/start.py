"""What every command starts from: the files, the options and the config."""

import os
import stat
import sys
from dataclasses import replace
from pathlib import Path

from placement_lint.model.config import Config
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.sources import limits
from placement_lint.sources.snapshot import STDIN, Snapshot


def start(options: Options) -> tuple[Snapshot, Options, Config]:
    from placement_lint.engine.config import load_config

    snapshot, options = opened(options)
    return snapshot, options, load_config(snapshot, options.config, options.version)


def opened(options: Options) -> tuple[Snapshot, Options]:
    """The paths in the options come back as reports show them."""
    buffers: dict[str, bytes] = {}
    here = Snapshot(Path.cwd())

    def shown(paths: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_buffered(path, buffers) or here.relative(path) for path in paths)

    if "-" in options.paths and "-" in options.nodes:
        options = replace(options, nodes=tuple(p for p in options.nodes if p != "-"))
    options = replace(
        options,
        paths=shown(options.paths),
        nodes=shown(options.nodes),
        var_file=shown(options.var_file),
        nodes_before=shown(options.nodes_before),
        context=options.context and here.relative(options.context),
        baseline=options.baseline and here.relative(options.baseline),
    )
    return Snapshot(here.directory, buffers), options


def _buffered(path: str, buffers: dict[str, bytes]) -> str | None:
    """The name of stdin or of a shell's `<(...)`, which are read now, and only once."""
    if not path:
        raise PlacementLintError("a path is empty")
    if path in ("-", "/dev/stdin"):
        if STDIN not in buffers:
            buffers[STDIN] = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
        return STDIN
    if path.startswith(("/dev/fd/", "/proc/self/fd/")) and _is_pipe(path):
        with Path(path).open("rb") as pipe:
            buffers.setdefault(path, pipe.read(limits.FILE_BYTES + 1))
        return path
    return None


def _is_pipe(path: str) -> bool:
    return os.path.lexists(path) and stat.S_ISFIFO(Path(path).stat().st_mode)
