"""`nodes`: the inventory that some paths hold, by cluster."""

from dataclasses import replace

from placement_lint.engine.pipeline import analyse
from placement_lint.model.cluster import Cluster
from placement_lint.model.config import Config
from placement_lint.model.options import Options
from placement_lint.sources.snapshot import Snapshot


def inventory_of(
    snapshot: Snapshot, options: Options, config: Config, leave_out: str | None = None
) -> list[Cluster]:
    """Files that are named are read as `--nodes` reads them, and folders as `check` does.

    `leave_out` is a pool file that is being compared with the rest.
    """
    if not any(map(snapshot.is_folder, options.paths)):
        options = replace(options, paths=(), nodes=options.paths + options.nodes)
        config = replace(config, clusters=())
    if leave_out is not None:
        config = replace(config, exclude=(*config.exclude, f"/{config.inside(leave_out)}"))
    clusters = analyse(snapshot, options, config).clusters
    return [cluster for cluster in clusters if cluster.pools or cluster.name]
