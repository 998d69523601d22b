"""`nodes`: the inventory that some paths hold, by cluster."""

from dataclasses import replace

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.run import Run
from placement_lint.model.cluster import Cluster


def inventory_of(run: Run, leave_out: str | None = None) -> list[Cluster]:
    """Files that are named are read as `--nodes` reads them, and folders as `check` does.

    `leave_out` is a pool file that is being compared with the rest.
    """
    options, config = run.options, run.config
    if not any(run.snapshot.absolute(path).is_dir() for path in options.paths):
        options = replace(options, paths=(), nodes=options.paths + options.nodes)
        config = replace(config, clusters=())
    if leave_out is not None:
        config = replace(config, exclude=(*config.exclude, f"/{config.inside(leave_out)}"))
    clusters = Analysis(Run(run.snapshot, options, config)).clusters
    return [cluster for cluster in clusters if cluster.pools or cluster.name]
