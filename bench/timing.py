"""Runs commands in turn, so that whatever else the machine does falls on all of them alike."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Command(NamedTuple):
    """`passing` are the exit statuses that mean it did its work. `prepare` is not timed."""

    words: Sequence[str | Path]
    folder: Path
    prepare: Callable[[], object] = lambda: None
    passing: tuple[int, ...] = (0, 1)


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def _once(command: Command) -> Cost:
    command.prepare()
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command.words, cwd=command.folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in command.passing:
        raise SystemExit(f"exit status {process.returncode}: {' '.join(map(str, command.words))}")
    per_mebibyte = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - start, usage.ru_maxrss / per_mebibyte)


def side_by_side(commands: Sequence[Command], runs: int) -> list[Cost]:
    """The median wall time and peak memory of each, after one round that warms the caches."""
    rounds = [[_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]
