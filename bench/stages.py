"""Prints the seconds that one check spends on reading, and on verdicts. Run in a fleet's folder."""

import gc
import time

from placement_lint.engine.pipeline import analyse, lint
from placement_lint.engine.start import start
from placement_lint.model.options import Options

if __name__ == "__main__":
    gc.disable()  # As the command does.
    inputs = start(Options(complete_inventory=True, render="never"))
    began = time.perf_counter()
    analysis = analyse(*inputs)
    read = time.perf_counter()
    lint(analysis)
    print(read - began, time.perf_counter() - read)
