"""All that can bear on placement and was not judged, whichever step met it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.config import NAMES
from placement_lint.engine.findings import source_of
from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Document
from placement_lint.model.gap import Gap, in_order
from placement_lint.model.origins import deploying_files, terraform_target
from placement_lint.model.paths import parent
from placement_lint.model.prose import listed
from placement_lint.model.workload import Workload
from placement_lint.sources.scope import Scope

_CONFIG, _MOST_TO_PASTE = NAMES[0], 6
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
    others = [cluster for cluster in analysis.clusters if cluster.pools and cluster.name]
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
    if not is_configured and all(_terraform_entry(cluster) for cluster in others):
        return reason, _for_terraform(others, workloads)
    own = {
        c.name: _folders([p.at.document for p in c.pools] + [w.document for w in c.workloads])
        for c in others
    }
    every = [*folders, *(folder for some in own.values() for folder in some)]
    if is_configured or "." in every or not len(every) == len(set(every)) <= _MOST_TO_PASTE:
        return reason, f"Add them to the `paths` of their cluster, under `clusters` in {_CONFIG}."
    entries = {
        name: {"paths": [f"{f}/**" for f in (*some, *folders)]} for name, some in own.items()
    }
    return (
        reason,
        f"If they go to every cluster, put in {_CONFIG}: `clusters: {json.dumps(entries)}`.",
    )


def _terraform_entry(cluster: Cluster) -> dict[str, object]:
    """What the config needs to find the same pools; empty if none is from Terraform."""
    targets = [terraform_target(pool.at.document) for pool in cluster.pools]
    documents = [pool.at.document for pool in cluster.pools]
    documents += (workload.document for workload in cluster.workloads)
    homes = (one for one in documents if not terraform_target(one))
    entry: dict[str, object] = {"paths": _globs(homes)}
    if (target := targets[0]) and all(one and one.folder == target.folder for one in targets):
        var_files, workspace = target.choice
        entry |= {"nodes": [target.folder], "var-files": var_files, "workspace": workspace}
    return {k: v for k, v in entry.items() if v or k == "paths"} if any(targets) else {}


def _for_terraform(clusters: list[Cluster], strays: list[Workload]) -> str:
    entries = {cluster.name: _terraform_entry(cluster) for cluster in clusters}
    globs = _globs(workload.document for workload in strays)
    for entry in entries.values():
        entry["paths"] = sorted({*cast(list[str], entry["paths"]), *globs})
    if len(entries) <= _MOST_TO_PASTE and len(globs) <= _MOST_TO_PASTE:
        return f"If they go to every cluster, put in {_CONFIG}: `clusters: {json.dumps(entries)}`."
    name, first = next(iter(entries.items()))
    sample = json.dumps({name: first | {"paths": globs[:2]}})
    return f"Give each cluster its `paths` in {_CONFIG}, as in `clusters: {sample}`."


def _globs(documents: Iterable[Document]) -> list[str]:
    """The folders that they are deployed from, two levels deep; nearer the top, the files."""
    steps = (deploying_files(document)[0].split("/") for document in documents)
    return sorted({"/".join([*s[:2], "**"] if len(s) > 2 else ["", *s]) for s in steps})


def _folders(documents: Iterable[Document]) -> list[str]:
    """Where they are deployed from, two levels deep."""
    homes = {parent(deploying_files(document)[0]) for document in documents}
    return sorted({"/".join(home.split("/")[:2]) for home in homes})
