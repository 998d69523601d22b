"""`nodes`: the inventory that some paths hold, by cluster."""

from dataclasses import replace

from placement_lint.engine.pipeline import analyse
from placement_lint.model.cluster import Cluster
from placement_lint.model.config import Config
from placement_lint.model.gap import Gap, in_order
from placement_lint.model.options import Options
from placement_lint.sources.snapshot import Snapshot


def inventory_of(
    snapshot: Snapshot, options: Options, config: Config, leave_out: str | None = None
) -> tuple[list[Cluster], tuple[Gap, ...]]:
    """Files that are named are read as `--nodes` reads them, and folders as `check` does.

    `leave_out` is a pool file that is being compared with the rest. The gaps are the places that
    may declare further pools, or that leave a part of one unknown.
    """
    if not any(map(snapshot.is_folder, options.paths)):
        options = replace(options, paths=(), nodes=options.paths + options.nodes)
        config = replace(config, clusters=())
    if leave_out is not None:
        config = replace(config, exclude=(*config.exclude, f"/{config.inside(leave_out)}"))
    analysis = analyse(snapshot, options, config)
    inventories = (analysis.in_terraform, *analysis.nodes.values())
    gaps = [gap for inventory in inventories for gap in inventory.gaps]
    gaps += (broken.as_gap for broken in analysis.in_terraform.unreadable)
    gaps += (gap for one in analysis.clusters for pool in one.pools for gap in pool.gaps)
    return [one for one in analysis.clusters if one.pools or one.name], in_order(gaps)
