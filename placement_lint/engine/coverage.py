"""All that can bear on placement and was not judged, whichever step met it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

from placement_lint.clusters.suggested import suggested_clusters
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.config import NAMES
from placement_lint.engine.findings import source_of
from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Document
from placement_lint.model.gap import Gap, in_order
from placement_lint.model.origins import deploying_files
from placement_lint.model.paths import parent
from placement_lint.model.prose import listed
from placement_lint.model.workload import Workload
from placement_lint.sources.scope import Scope

_CONFIG = NAMES[0]
_MOST_TO_PASTE = 400  # characters
_RENDER = "Leave out --render never."
_GIVE_NODES = (
    "Give --nodes the Terraform root module, a pool file, or the output of "
    "`kubectl get nodes -o yaml`."
)


def gaps_of(analysis: Analysis) -> tuple[Gap, ...]:
    """Under `--context`, those that bear on the PATHs."""
    scope = analysis.scope
    unreadable = [file.as_gap for file in analysis.unreadable]
    said = {("unreadable", gap.path) for gap in unreadable}
    # The templates of a chart that was not rendered need no gaps besides the chart's.
    said |= {("template", path) for gap in analysis.rendered.gaps for path in gap.hides}
    met = (gap for gap in analysis.gaps if (gap.kind, gap.path) not in said)
    if analysis.options.render == "never":
        met = (replace(g, remedy=_RENDER) if "templates/" in (g.path or "") else g for g in met)
    gaps = (*met, *unreadable, *other_schedulers(analysis), *_unrendered(analysis))
    nodes = {gap for inventory in analysis.nodes.values() for gap in inventory.gaps}
    due = (gap for gap in gaps if gap in nodes or any(map(scope.is_reported, gap.files)))
    return in_order((*due, *_without_nodes(analysis)))


def is_checked(workload: Workload, scope: Scope) -> bool:
    """Under `--context`, rendering covers only what includes the PATHs."""
    origin = workload.document.outermost.origin
    return bool(origin and origin.rendered) or scope.is_reported(workload.document.home)


def other_schedulers(analysis: Analysis) -> Iterator[Gap]:
    for placement in analysis.placements:
        if placement.foreign and placement.cluster.pools:
            span = source_of(placement.workload.at["schedulerName"]).field.span
            reason = f"another scheduler: {placement.pod.scheduler}"
            remedy = "Only the default scheduler is known; list these under `accept-gaps`."
            yield Gap("not-evaluated", span.path, span.line, reason, remedy)


def _unrendered(analysis: Analysis) -> Iterator[Gap]:
    """One gap stands for all overlays. A chart's templates have their own."""
    scan = analysis.scan
    if analysis.options.render == "never" and scan.kustomizations and analysis.extract.workloads:
        reason = "kustomizations are not built, so patches are judged apart from their targets"
        first, files = min(scan.kustomizations), frozenset(scan.files)
        yield Gap("not-evaluated", first, 1, reason, _RENDER, files)


def _without_nodes(analysis: Analysis) -> Iterator[Gap]:
    others = [cluster for cluster in analysis.clusters if cluster.pools]
    for cluster in analysis.clusters:
        workloads = [w for w in cluster.workloads if is_checked(w, analysis.scope)]
        if workloads and not cluster.pools:
            reason, remedy = _no_nodes(
                cluster.name, workloads, others, bool(analysis.config.clusters)
            )
            yield Gap("no-nodes", None, None, reason, remedy)


def _no_nodes(
    name: str, workloads: list[Workload], others: list[Cluster], is_configured: bool
) -> tuple[str, str]:
    if name:
        remedy = f"Give its `nodes` in {_CONFIG}: Terraform, a pool file or a dump of nodes."
        return f"no nodes are known for cluster {name}", remedy
    if not others and not is_configured:
        return "no nodes are known", _GIVE_NODES
    folders = _folders(workload.document for workload in workloads)
    reason = f"the workloads in {listed(folders, limit=3)} join no known cluster"
    if is_configured:
        return reason, f"Add them to the `paths` of their cluster, under `clusters` in {_CONFIG}."
    if not (others := [cluster for cluster in others if cluster.name]):
        return reason, "If they run on the nodes that were found, give those with --nodes."
    entries = json.dumps(suggested_clusters(others, workloads))
    if len(entries) > _MOST_TO_PASTE:
        names = listed((cluster.name for cluster in others), limit=3)
        return reason, f"List {names}, each with its `paths`, under `clusters` in {_CONFIG}."
    return reason, f"If they go to every cluster, put in {_CONFIG}: `clusters: {entries}`."


def _folders(documents: Iterable[Document]) -> list[str]:
    """Where they are deployed from, two levels deep."""
    homes = {parent(deploying_files(document)[0]) for document in documents}
    return sorted({"/".join(home.split("/")[:2]) for home in homes})
