"""Prints the seconds that one check spends on reading, and on verdicts. Run in a fleet's folder."""

import gc
import time

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.run import Run
from placement_lint.model.options import Options

if __name__ == "__main__":
    gc.disable()  # As the command does.
    analysis = Analysis(Run.start(Options(complete_inventory=True, render="never")))
    start = time.perf_counter()
    assert analysis.reading.extract.pools
    read = time.perf_counter()
    assert analysis.findings is not None
    print(read - start, time.perf_counter() - read)
