"""The nodes that `--nodes` and the config name."""

from collections.abc import Iterable

from placement_lint.model.config import ClusterEntry
from placement_lint.model.options import Choices, Options, TerraformChoice
from placement_lint.model.pool import Inventories
from placement_lint.sources.snapshot import Snapshot


def read_nodes(
    snapshot: Snapshot, wanted: Choices, known: Inventories, options: Options
) -> Inventories:
    """The known inventories, and those at the wanted paths."""
    unknown = [path for path in wanted if path not in known]
    if not unknown:
        return known
    from placement_lint.inventory.paths import read_inventory

    return Inventories(
        known | {p: read_inventory(snapshot, p, wanted[p], options) for p in unknown}
    )


def given_nodes(paths: Iterable[str], options: Options) -> Choices:
    return {path: [options.terraform] for path in paths}


def nodes_of(clusters: list[ClusterEntry], options: Options) -> Choices:
    """The config's paths of nodes that this run needs."""
    wanted: dict[str, list[TerraformChoice]] = {}
    for entry in () if options.nodes else clusters:
        for path in entry.nodes if options.cluster in (None, entry.name) else ():
            wanted.setdefault(path, []).append(
                entry.terraform if any(entry.terraform) else options.terraform
            )
    return wanted
