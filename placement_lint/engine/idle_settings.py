"""Settings that match nothing. A slip in the config would otherwise pass in silence."""

import re
from collections.abc import Iterator

from placement_lint.engine.analysis import Analysis
from placement_lint.model.paths import beside, parent
from placement_lint.model.prose import listed, quoted
from placement_lint.scheduling.gates.node_affinity import mismatches
from placement_lint.sources.file_names import is_noise


def idle_settings(analysis: Analysis) -> Iterator[str]:
    config, scope = analysis.config, analysis.scope
    if config.path and scope.was_read(parent(config.path)):
        yield from _idle_exclusions(analysis, config.path)
    if analysis.options.cluster is not None or not scope.is_whole_tree:
        return
    for entry in config.clusters:
        if entry.paths and not any(map(config.files_of(entry), analysis.scan.paths)):
            yield f"The paths of cluster {entry.name} in {config.path} match no file."
    pools = [pool for cluster in analysis.clusters for pool in cluster.pools]
    for reservation in config.settings.reserved if pools else ():
        if all(mismatches(reservation.nodes, (), pool) for pool in pools):
            nodes = listed(map(str, reservation.nodes))
            yield f"No known node has {nodes}, which {config.path} reserves."


def _idle_exclusions(analysis: Analysis, config: str) -> Iterator[str]:
    """A pattern may well name what a walk leaves out anyway."""
    scan, snapshot = analysis.scan, analysis.scope.snapshot
    for at in analysis.config.excluded_at:
        glob = at.raw.removeprefix("!")
        name = re.sub(r"^/|^\*\*/|/\*{0,2}$", "", glob)
        if is_noise(f"{name}/") or is_noise(name) or snapshot.exists(beside(config, name)):
            continue
        if not any(map(analysis.config.matcher([glob]), (*scan.excluded, *scan.paths))):
            yield f"{config}:{at.span.line}: the exclude pattern {quoted(at.raw)} matches no file."
