"""Reads a `--nodes` path."""

from placement_lint.extract.pools import pools_in
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.pool import Inventory
from placement_lint.sources.documents import EVERYTHING
from placement_lint.sources.scan import scan
from placement_lint.sources.workspace import Workspace


def read_inventory(workspace: Workspace, path: str) -> Inventory:
    found = scan(workspace, [path], EVERYTHING)
    for broken in found.unreadable:
        raise PlacementLintError(f"{broken.at.span.path}:{broken.at.span.line}: {broken.reason}")
    pools = pools_in([d for documents in found.documents.values() for d in documents])
    if not pools:
        raise PlacementLintError(f"{path}: holds no nodes")
    return Inventory(tuple(pools), not any(pool.managed for pool in pools))
