"""What a pod has by the time the scheduler sees it, and its manifest does not show."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from placement_lint.model.cluster import DEFAULT_CLASS, Cluster, StorageClass, Volume
from placement_lint.model.document import is_literal
from placement_lint.model.pod import (
    NO_EXECUTE,
    NO_SCHEDULE,
    Mount,
    NodeTerm,
    Pod,
    Requirement,
    Resources,
    Selector,
    Toleration,
)
from placement_lint.model.pool import ARCH, OS, Platform
from placement_lint.model.version import Version
from placement_lint.model.workload import Claim, Workload
from placement_lint.scheduling import versions
from placement_lint.scheduling.resources import added, is_extended
from placement_lint.scheduling.tolerance import NOT_READY, UNREACHABLE, UNSCHEDULABLE

_CONTROLLER = "the DaemonSet controller"
DEFAULT_SECONDS = 300
_DEFAULTS = "the API server, by default"
_PRESSURES = tuple(f"node.kubernetes.io/{kind}-pressure" for kind in ("disk", "memory", "pid"))
_ADDS_EXTENDED_TOLERATIONS = {"eks": "EKS", "aks": "AKS", "gke": "GKE"}
_COMPUTE_CLASS = "cloud.google.com/compute-class"
_GKE_TAINTS = {
    (ARCH, "arm64"): ARCH,
    (OS, "windows"): "node.kubernetes.io/os",
    (_COMPUTE_CLASS, None): _COMPUTE_CLASS,
}
_EXEMPT_FROM_DEFAULT_SELECTOR = ("openshift", "kube-")


def admit(workload: Workload, cluster: Cluster, platforms: Iterable[Platform] = ()) -> Pod:
    """The workload's pod after its controller, the admission plugins and mutating policies."""
    pod = _as_understood(workload.pod, cluster.settings.version)
    pod = replace(pod, mounts=tuple(_mounts(workload, cluster)))
    if workload.live:
        return replace(pod, tolerations=_recognised(workload))
    if workload.is_daemon_set:
        pod = replace(pod, tolerations=daemon_tolerations(workload))
    elif workload.whole:
        pod = _adding(pod, tolerations=_default_tolerations(workload))
    pod = _in_namespace(pod, workload, cluster)
    pod = _adding(pod, tolerations=_from_platforms(pod, platforms))
    pod = _with_runtime_class(pod, workload, cluster)
    for injection in cluster.settings.injected:
        if any(fnmatchcase(pod.namespace, pattern) for pattern in injection.namespaces or ("*",)):
            pod = _adding(pod, injection.node_selector, injection.tolerations)
        elif not workload.document.namespace or not is_literal(pod.namespace):
            pod = _doubting(pod, tolerations={t.key for t in injection.tolerations})
    return pod


def _as_understood(pod: Pod, version: Version) -> Pod:
    """The pod less the fields that an API server of this version drops."""
    if version >= versions.AFFINITY_LABEL_KEYS:
        return pod
    affinity, anti_affinity = (
        tuple(replace(term, match_label_keys=(), mismatch_label_keys=()) for term in terms)
        for terms in (pod.affinity, pod.anti_affinity)
    )
    spreads = list(pod.spreads)
    if version < versions.SPREAD_LABEL_KEYS:
        spreads = [replace(spread, match_label_keys=()) for spread in spreads]
    if version < versions.MIN_DOMAINS:
        spreads = [replace(spread, min_domains=1) for spread in spreads]
    if version < versions.SPREAD_POLICIES:
        spreads = [replace(s, honors_affinity=True, honors_taints=False) for s in spreads]
    return replace(pod, affinity=affinity, anti_affinity=anti_affinity, spreads=tuple(spreads))


def daemon_tolerations(workload: Workload) -> tuple[Toleration, ...]:
    """Mirrors `AddOrUpdateDaemonPodTolerations`: a written twin is overwritten, timer and all."""
    keys = [*_PRESSURES, UNSCHEDULABLE]
    keys += ["node.kubernetes.io/network-unavailable"] if workload.pod.host_network else []
    pairs = [(NOT_READY, NO_EXECUTE), (UNREACHABLE, NO_EXECUTE), *((k, NO_SCHEDULE) for k in keys)]
    at = workload.written("tolerations")
    given = [Toleration(at, k, "Exists", "", e, added_by=_CONTROLLER) for k, e in pairs]
    twins = {toleration: toleration for toleration in given}
    written = [twins.get(replace(t, seconds=None), t) for t in workload.pod.tolerations]
    return (*written, *(toleration for toleration in given if toleration not in written))


def cancels_default(toleration: Toleration, key: str) -> bool:
    """Mirrors DefaultTolerationSeconds, in which operator, value and seconds play no part."""
    return toleration.key in ("", key) and toleration.effect in ("", NO_EXECUTE)


def _default_tolerations(workload: Workload) -> Iterator[Toleration]:
    at = workload.written("tolerations")
    for key in (NOT_READY, UNREACHABLE):
        if not any(cancels_default(toleration, key) for toleration in workload.pod.tolerations):
            yield Toleration(at, key, "Exists", "", NO_EXECUTE, DEFAULT_SECONDS, _DEFAULTS)


def _recognised(workload: Workload) -> tuple[Toleration, ...]:
    """A live pod's tolerations, with those that Kubernetes must have added labelled so."""
    bare = replace(workload, pod=replace(workload.pod, tolerations=()))
    usual = (
        daemon_tolerations(bare) if workload.owner == "DaemonSet" else _default_tolerations(bare)
    )
    sources = {toleration: toleration.added_by for toleration in usual}
    return tuple(replace(t, added_by=sources.get(t, "")) for t in workload.pod.tolerations)


def _adding(
    pod: Pod, selector: Iterable[Requirement] = (), tolerations: Iterable[Toleration] = ()
) -> Pod:
    demands = tuple(demand for demand in selector if demand not in pod.node_selector)
    granted = tuple(toleration for toleration in tolerations if toleration not in pod.tolerations)
    if not demands and not granted:
        return pod
    return replace(
        pod, node_selector=pod.node_selector + demands, tolerations=pod.tolerations + granted
    )


def _doubting(pod: Pod, parts: Iterable[str] = (), tolerations: Iterable[str] = ()) -> Pod:
    keys = pod.unknown_tolerations.union(tolerations)
    return replace(pod, unknown=pod.unknown.union(parts), unknown_tolerations=keys)


def _in_namespace(pod: Pod, workload: Workload, cluster: Cluster) -> Pod:
    name, objects = workload.pod.namespace, cluster.objects
    namespace = objects.namespaces.find(name, workload.document)
    default = objects.default_selectors.find("cluster", workload.document)
    project: Selector = ()
    if namespace and namespace.project_selector is not None:
        project = namespace.project_selector
    elif default and name and not name.startswith(_EXEMPT_FROM_DEFAULT_SELECTOR):
        # OpenShift's own namespaces come with the annotation that turns the default off.
        project = default.node_selector
    if namespace is None:
        return _adding(pod, project)
    pod = _doubting(pod, namespace.unknown, namespace.unknown_tolerations)
    return _adding(pod, project + namespace.node_selector, namespace.tolerations)


def _from_platforms(pod: Pod, platforms: Iterable[Platform]) -> Iterator[Toleration]:
    for platform in platforms:
        if name := _ADDS_EXTENDED_TOLERATIONS.get(platform):
            for request in pod.requests:
                if is_extended(request.resource):
                    source = f"{name}, for the requested resource"
                    yield Toleration(
                        request.at, request.resource, "Exists", "", NO_SCHEDULE, None, source
                    )
        if platform == "gke":
            yield from _from_gke(pod)


def _from_gke(pod: Pod) -> Iterator[Toleration]:
    """GKE lets a pod onto the tainted nodes that it asks for by the label that goes with them."""
    for demand in pod.demands:
        for value in demand.values if demand.operator == "In" else ():
            key = _GKE_TAINTS.get((demand.key, value)) or _GKE_TAINTS.get((demand.key, None))
            if key:
                source = f"GKE, for selecting {value}"
                yield Toleration(demand.at, key, "Equal", value, NO_SCHEDULE, None, source)


def _with_runtime_class(pod: Pod, workload: Workload, cluster: Cluster) -> Pod:
    if not pod.runtime_class:
        return pod
    runtime = cluster.objects.runtime_classes.find(pod.runtime_class, workload.document)
    if runtime is None:
        return _doubting(pod, ["runtimeClass"], [""])
    resources = (*pod.resources, Resources(runtime.at, "overhead", runtime.overhead))
    pod = replace(pod, requests=added(pod.requests, runtime.overhead), resources=resources)
    return _adding(pod, runtime.node_selector, runtime.tolerations)


def claim_of(mount: Mount, workload: Workload, cluster: Cluster) -> Claim | None:
    if template := workload.claim_templates.get(mount.claim):
        return template
    name, objects = f"{workload.pod.namespace}/{mount.claim}", cluster.objects
    claim = objects.claims.find(name, workload.document)
    is_reserved = claim and not claim.volume and objects.volumes.find(name, claim.at.document)
    return replace(claim, volume=name) if claim and is_reserved else claim


def class_of(claim: Claim, cluster: Cluster) -> StorageClass | None:
    name = DEFAULT_CLASS if claim.storage_class is None else claim.storage_class
    return cluster.objects.storage_classes.find(name, claim.at.document)


def _reach(volume: Volume) -> tuple[NodeTerm, ...]:
    """Mirrors `CheckNodeAffinity`, which is given no node name and so passes over `matchFields`."""
    if any(term.names and not (term.labels or term.partial) for term in volume.node_terms):
        return ()
    return tuple(replace(term, names=()) for term in volume.node_terms)


def _mounts(workload: Workload, cluster: Cluster) -> Iterator[Mount]:
    for mount in workload.pod.mounts:
        claim = claim_of(mount, workload, cluster)
        if claim is None:
            yield mount
        elif claim.volume:
            volume = cluster.objects.volumes.find(claim.volume, claim.at.document)
            yield replace(mount, reach=_reach(volume), settled=True) if volume else mount
        else:
            storage = class_of(claim, cluster)
            made_for_the_pod = mount.claim in workload.claim_templates
            yield replace(
                mount, reach=storage.topologies if storage else (), settled=made_for_the_pod
            )
