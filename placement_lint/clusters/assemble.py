"""Joins workloads and supporting objects to sites, and settles which inventories are complete."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from placement_lint.clusters.configured import configured_site
from placement_lint.clusters.default_resources import source_of_defaults
from placement_lint.clusters.inferred import Folders, inferred_sites
from placement_lint.clusters.mentions import Mentions
from placement_lint.clusters.released_charts import ReleasedCharts
from placement_lint.clusters.shared_gpus import with_shared_gpus
from placement_lint.clusters.site import Site, environments_in, is_from_terraform
from placement_lint.inventory.together import together
from placement_lint.model.cluster import Cluster, Objects
from placement_lint.model.config import ClusterEntry, Config
from placement_lint.model.document import Document
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Options
from placement_lint.model.origins import deploying_files, inputs_of
from placement_lint.model.pool import Inventories, Inventory, Pool, undeclared_sources
from placement_lint.model.workload import Workload
from placement_lint.scheduling.gates.node_affinity import mismatches
from placement_lint.sources.own_files import did_you_mean
from placement_lint.sources.scan import Scan
from placement_lint.sources.scope import Scope
from placement_lint.sources.snapshot import Snapshot
from placement_lint.sources.tables import table
from placement_lint.workloads.extraction import Extract

OPENSHIFT_MARKS = ("openshift.io", "openshift-")
_FOR_ONE_WORKLOAD = ("HorizontalPodAutoscaler", "PodDisruptionBudget", "ScaledObject")
_K3S_MARKS = ("k3s", "rke2")
_LOCAL_MARKS = ("k3s", "local-path", "microk8s")
MARKS = (*OPENSHIFT_MARKS, *dict.fromkeys((*_K3S_MARKS, *_LOCAL_MARKS)))
"""Text by which the files show what kind of cluster they are for."""


def clusters_of(
    scope: Scope,
    options: Options,
    config: Config,
    scan: Scan,
    extract: Extract,
    named: list[ClusterEntry],
    nodes: Inventories,
    in_terraform: Inventory,
) -> list[Cluster]:
    """Workloads that join no cluster come last, in one with no name and only the given nodes."""
    found = extract.pools + [pool for file in extract.pool_files for pool in file.pools]
    found += in_terraform.pools
    given = nodes.at(options.nodes) if options.nodes else None
    if config.clusters:
        sites = [
            configured_site(e, config, found, Inventories() if given else nodes) for e in named
        ]
    else:
        sites = _unconfigured(found, extract.workloads, scan.files, given, options.cluster)
    _settle_pools(sites, given, extract.pool_files)
    if config.clusters and any(is_from_terraform(p) for site in sites for p in site.pools):
        from placement_lint.clusters.terraform.sites import follow_providers

        follow_providers(sites)
    strays = Site("")
    piped = scope.snapshot.buffers
    if given and (config.clusters or piped):
        _settle_pools([strays], given, [])

    @cache
    def homes(document: Document) -> list[Site]:
        is_sent = document.path in piped and options.cluster is not None
        claims = [s.name == options.cluster if is_sent else s.claim(document) for s in sites]
        best = max(claims, default=0)
        return (
            [s for s, claim in zip(sites, claims, strict=True) if claim == best]
            if best
            else [strays]
        )

    members: dict[Site, list[Workload]] = {site: [] for site in (*sites, strays)}
    for workload in extract.workloads:
        joined = homes(workload.document.outermost)
        for site in [s for s in joined if not _is_misjoined(workload, s, sites)] or [strays]:
            members[site].append(workload)
    demands = (demand for workload in extract.workloads for demand in workload.pod.demands)
    blank = Cluster(
        settings=config.settings,
        openshift=any(scan.marked[mark] for mark in OPENSHIFT_MARKS),
        k3s=_speaks_of(scan, _K3S_MARKS),
        has_local_default=_speaks_of(scan, (*_LOCAL_MARKS, "hostpath", "lvm", "minikube", "nfs")),
    )
    # A module that has pools we could not evaluate may have those that a workload seeks.
    unsure = {path for gap in in_terraform.gaps for path in gap.files}
    unsure |= {broken.at.span.path for broken in in_terraform.unreadable}
    read = found + [pool for site in sites for pool in site.pools]
    sure = [p for p in read if not unsure or unsure.isdisjoint(inputs_of(p.at.document))]
    mentions = Mentions(scope, scan.paths, demands, sure)

    stray_renderings = {workload.document.origin for workload in members[strays]} - {None}

    def is_shared(document: Document) -> bool:
        """What joins no cluster is in all, unless it is about workloads that it came with."""
        is_theirs = document.kind in _FOR_ONE_WORKLOAD and document.origin in stray_renderings
        return homes(document) == [strays] and not is_theirs

    def belongs_to(site: Site) -> Callable[[Document], bool]:
        return lambda document: site in homes(document) or is_shared(document)

    vouched, objects = options.complete_inventory, _doubted(extract.objects, scope.snapshot, scan)
    clusters = (
        _cluster(blank, site, workloads, objects.where(belongs_to(site)), vouched)
        for site, workloads in members.items()
        if _is_wanted(options.cluster, site, sites) and (workloads or site is not strays)
    )
    settled = (with_shared_gpus(cluster, scope.snapshot, scan) for cluster in clusters)
    known = (replace(one, listed=_is_listed(one.pools, unsure)) for one in settled)
    return [replace(cluster, declared_elsewhere=mentions.of(cluster)) for cluster in known]


def _is_misjoined(workload: Workload, site: Site, sites: list[Site]) -> bool:
    """Whether it joined by a guess, and selects a pool that only another cluster has."""
    pod = workload.pod
    if not (pod.demands and site.is_guess(workload.document.outermost)):
        return False

    def is_ruled_out(pool: Pool) -> bool:
        return any(r.closed for r in mismatches(pod.node_selector, pod.node_terms, pool))

    others = (pool for other in sites if other is not site for pool in other.pools)
    return all(map(is_ruled_out, site.pools)) and not all(map(is_ruled_out, others))


def _doubted(objects: Objects, snapshot: Snapshot, scan: Scan) -> Objects:
    """With what the files show of policies and releases that are not evaluated."""
    own, released = objects.policies, ReleasedCharts(snapshot, scan)
    policies = replace(
        own,
        may_be_patched=lambda d: own.may_be_patched(d) or released.may_override(d),
        source_of_defaults=cache(lambda: source_of_defaults(snapshot, scan)),
    )
    return replace(objects, policies=policies)


def _is_listed(pools: Sequence[Pool], unsure: set[str]) -> bool:
    own = [pool for pool in pools if not pool.autoscaler]
    is_whole = all(p.listed and unsure.isdisjoint(inputs_of(p.at.document)) for p in own)
    return bool(own) and is_whole and not undeclared_sources(pools)


def _speaks_of(scan: Scan, marks: tuple[str, ...]) -> bool:
    """Those that are not among `MARKS` count only in the names of files."""
    paths = "\n".join(scan.paths)
    return any(scan.marked.get(mark) or mark in paths for mark in marks)


def tells_cluster(config: Config, path: str) -> bool:
    """Whether being deployed by a file may decide which cluster a workload joins."""
    folders = table("clusters/clusters")["cluster_folders"]
    is_listed = not set(path.split("/")).isdisjoint(folders)
    return bool(config.clusters or is_listed or environments_in(path))


def _is_wanted(wanted: str | None, site: Site, sites: list[Site]) -> bool:
    names = [other.name for other in sites if other.name]
    if wanted is not None and wanted not in names:
        hint = did_you_mean(wanted, names) if names else "this tree shows only one, with no name"
        raise PlacementLintError(f"unknown cluster {wanted!r}; {hint}")
    return wanted in (None, site.name)


def _unconfigured(
    found: list[Pool],
    workloads: list[Workload],
    files: list[str],
    given: Inventory | None,
    wanted: str | None,
) -> list[Site]:
    if given and any(map(is_from_terraform, given.pools)):
        sites = _with_terraform(given.pools, lambda rest: inferred_sites(rest, Folders()))
        is_several = sum(bool(site.aliases) for site in sites) > 1
        return sites if is_several else [Site(wanted or "")]
    if given and _name_several(given.pools):
        return inferred_sites(list(given.pools), Folders())
    if given and (wanted is None or any(pool.cluster for pool in given.pools)):
        return [Site(wanted or "")]
    homes = {deploying_files(workload.document)[0] for workload in workloads}
    folders = Folders(_folders(files) if found else (), homes)
    return _with_terraform(found, lambda rest: _with_pastes(rest, workloads, folders))


def _with_terraform(pools: Sequence[Pool], infer: Callable[[list[Pool]], list[Site]]) -> list[Site]:
    others = infer([pool for pool in pools if not is_from_terraform(pool)])
    if not any(map(is_from_terraform, pools)):
        return others
    from placement_lint.clusters.terraform.sites import beside_others, terraform_sites

    return beside_others(terraform_sites(pools), others)


def _settle_pools(sites: list[Site], given: Inventory | None, pool_files: list[Inventory]) -> None:
    """Nodes from the command line take the place of all others."""
    vouched = {pool for file in pool_files if file.complete for pool in file.pools}
    for site in sites:
        if given and any(map(is_from_terraform, given.pools)):
            from placement_lint.clusters.terraform.sites import pools_of

            if not site.aliases:
                site.pools = pools_of(site.name, list(given.pools)) or list(given.pools)
            site.complete = site.complete is True
        elif given:
            named = [pool for pool in given.pools if pool.cluster == site.name]
            site.pools = named if site.name and _name_several(given.pools) else list(given.pools)
            site.complete = given.complete or site.complete is True
        elif site.complete is None:
            site.complete = not vouched.isdisjoint(site.pools)


def _name_several(pools: tuple[Pool, ...]) -> bool:
    return len({pool.cluster for pool in pools} - {""}) > 1


def _folders(paths: Iterable[str]) -> set[str]:
    leaves = {path.rpartition("/")[0] + "/" for path in paths if "/" in path}
    return {
        leaf[: i + 1] for leaf in leaves for i, character in enumerate(leaf) if character == "/"
    }


def _with_pastes(pools: list[Pool], workloads: list[Workload], folders: Folders) -> list[Site]:
    """`Node` objects that share a file with a workload are, for that workload, all there are."""
    written = [w for w in workloads if not w.document.outermost.origin]
    beside_any = {w.document.path for w in written}
    beside_whole = {w.document.path for w in written if w.whole}
    # A stub beside a ConfigMap or a custom resource only labels a node, as it does elsewhere.
    files = beside_whole | (beside_any & {p.at.document.path for p in pools if not p.stub})
    pastes: dict[str, list[Pool]] = {}
    declared: list[Pool] = []
    for pool in pools:
        document = pool.at.document
        pasted = document.kind == "Node" and not document.origin and document.path in files
        (pastes.setdefault(document.path, []) if pasted else declared).append(pool)
    alone = len(pastes) == 1
    sites = inferred_sites(declared, folders)
    if alone and len(sites) == 1:
        (nodes,) = pastes.values()
        others = any(w.document.path not in pastes for w in workloads)
        sites = [Site("", declared + nodes)] if others else []
    for path, nodes in pastes.items():
        beside = [pool for pool in declared if alone or pool.at.document.path == path]
        complete = not any(node.managed for node in nodes)
        site = Site("" if alone and not sites else path, nodes + beside, complete, _claiming(path))
        sites = [*sites, site]
    return sites


def _claiming(path: str) -> Callable[[Document], int]:
    return lambda document: 9 if document.path == path else 0


def _cluster(
    blank: Cluster, site: Site, workloads: list[Workload], objects: Objects, vouched: bool
) -> Cluster:
    complete = bool(site.complete or vouched)
    # In a partial inventory, a Node with only a label or two is a patch on an unknown node.
    pools = [pool for pool in site.pools if complete or not pool.stub]
    platforms = {pool.platform for pool in pools} - {""}
    return replace(
        blank,
        name=site.name,
        settings=replace(blank.settings, version=site.version or blank.settings.version),
        pools=together(pools, complete) if pools else (),
        complete=complete and bool(pools),
        workloads=tuple(workloads),
        objects=objects,
        openshift="openshift" in platforms if platforms else blank.openshift,
    )
