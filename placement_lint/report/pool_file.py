"""An inventory as a pool file, which `--nodes` reads."""

from collections.abc import Sequence

from placement_lint.inventory.pool_file.condense import condense
from placement_lint.inventory.pool_file.format import VERSION
from placement_lint.inventory.pool_file.marks import KIND
from placement_lint.inventory.pool_file.spelling import Data, entry_data, lines
from placement_lint.model.cluster import Cluster
from placement_lint.report.escaping import without_inline_commands

_PARTIAL = "  # Set this to true once every pool is listed, those at zero nodes too."


def format_pool_file(clusters: Sequence[Cluster]) -> str:
    """The same pools give the same text, in whatever order they come."""
    entries = [entry_data(entry) for entry in condense(clusters)]
    complete = bool(entries) and all(cluster.complete for cluster in clusters if cluster.pools)
    shared: Data = {}
    for key in ("cluster", "platform"):
        if len({entry.get(key) for entry in entries}) == 1 and key in entries[0]:
            for entry in entries:
                shared[key] = entry.pop(key)
    text = [
        *lines({"kind": KIND, "version": VERSION}),
        "complete: true" if complete else "complete: false" + _PARTIAL,
        *lines(shared | {"pools": entries}),
    ]
    return without_inline_commands("\n".join(text)) + "\n"
