from collections.abc import Iterator
from functools import cache

from placement_lint.rule_api import Fix, Placement, Problem, Put, Related, Severity, rule
from placement_lint.rule_api.advice import is_slip, listed
from placement_lint.rule_api.names import ARCH, EVERY_NODES_LABELS, HOSTNAME, OS, ZONE
from placement_lint.rule_api.questions import label_uses
from placement_lint.rule_api.values import Requirement

_KEYS: dict[str, tuple[str, ...]] = {
    ARCH: ("amd64", "arm64", "arm", "386", "ppc64le", "riscv64", "s390x"),
    OS: ("linux", "windows"),
    HOSTNAME: (),
    ZONE: (),
    "topology.kubernetes.io/region": (),
    "node.kubernetes.io/instance-type": (),
    "node-role.kubernetes.io/control-plane": (),
    "node-role.kubernetes.io/controlplane": (),  # RKE's.
    "karpenter.sh/capacity-type": ("on-demand", "spot", "reserved"),
    "karpenter.sh/nodepool": (),
    "eks.amazonaws.com/capacityType": ("ON_DEMAND", "SPOT", "CAPACITY_BLOCK"),
    "eks.amazonaws.com/nodegroup": (),
    "cloud.google.com/gke-accelerator": (),
    "cloud.google.com/gke-nodepool": (),
    "cloud.google.com/gke-preemptible": (),
    "cloud.google.com/gke-spot": (),
    "kubernetes.azure.com/agentpool": (),
    "kubernetes.azure.com/mode": ("system", "user"),
    "kubernetes.azure.com/scalesetpriority": ("spot", "regular"),
}
"""The labels that Kubernetes and the platforms set, with their values where those are few."""
_POOL_NAMES = (
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
)
_OTHER_NAMES = {"aarch64": "arm64", "x64": "amd64", "x86-64": "amd64", "x86_64": "amd64"}
_DOMAINS = ("kubernetes.io", "node.kubernetes.io", "topology.kubernetes.io", "k8s.io")


@rule("misspelled-node-label", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    workload, pod = placement.workload, placement.workload.pod
    if placement.cluster.complete and placement.stranded:
        return  # That is proven, and `no-eligible-node` says it.
    offered, uses = placement.index.label_values, list(label_uses(pod))
    written = {use.key for use in uses}
    for use in uses:
        key = "" if use.key in offered else _meant_key(use.key)
        if key and key not in written:
            yield Problem(
                use.at,
                f"{workload} names the node label {use.key}, but the one that nodes have is {key}. "
                + ("It stays Pending." if use.needed else "No node matches the rule."),
                f"Write {key}, unless you set that label yourself.",
                _severity(placement),
                fix=use.rewritten(key),
            )
    soft = [demand for term in pod.preferred_terms for demand in term.labels]
    for demand in (*pod.demands, *soft):
        is_judged = placement.stranded and demand.key in offered.keys() - EVERY_NODES_LABELS
        is_offered = not offered.get(demand.key, {}).keys().isdisjoint(demand.values)
        if not (is_judged or is_offered) and (value := _meant_value(demand)):
            at = demand.at if demand.at.name == demand.key else demand.at["values"].items()[0]
            yield Problem(
                at,
                f"{workload} asks for {demand}, which no node has: nodes spell it {value}.",
                f"Write {value}.",
                _severity(placement),
                fix=Fix((Put(at, value),)),
            )
    yield from _without_suffix(placement)
    yield from _unlike_the_others(placement)


def _without_suffix(placement: Placement) -> Iterator[Problem]:
    cluster = placement.cluster
    for demand in placement.aims:
        if demand.key not in _POOL_NAMES or demand.operator != "In" or len(demand.values) != 1:
            continue
        (value,) = demand.values
        pools = [pool for pool in cluster.pools if demand.key in pool.labels]
        suffixed = [pool for pool in pools if pool.spec.has_suffix]
        others = (pool.labels[demand.key].value for pool in pools if pool not in suffixed)
        if not suffixed or not {None, value}.isdisjoint(others):
            continue
        meant = next((pool for pool in suffixed if pool.name == value), None)
        if meant or (cluster.listed and not any(f"{p.name}-" in value for p in suffixed)):
            pool = meant or suffixed[0]
            yield Problem(
                demand.at,
                f"{placement.workload} asks for {demand}, which no known node has: Terraform adds "
                f"a suffix to the name of {'' if meant else 'a pool such as '}{pool}.",
                "Give the pool a label of your own, and select that.",
                _severity(placement),
                related=(Related(pool.at, "this is only the start of its name"),),
            )


def _unlike_the_others(placement: Placement) -> Iterator[Problem]:
    """Where no pool has the key: a label that only this workload writes, and nearly a usual one."""
    workload, index = placement.workload, placement.index
    for demand in placement.aims:
        is_known = demand.key in index.label_values or demand.key in _KEYS or _meant_key(demand.key)
        if is_known or demand.added_by or demand in index.usual_demands:
            continue
        for usual in (one for one in index.usual_demands if _is_slip_of(demand, one)):
            others = {*map(str, index.by_demand[usual])}
            if str(workload) not in others:
                yield Problem(
                    demand.at,
                    f"{workload} alone selects {demand}, so it may stay Pending. "
                    f"{listed(sorted(others), limit=2)} write {usual}.",
                    f"If that is the nodes' label, write {usual}.",
                    _severity(placement),
                    related=(Related(usual.at, "the usual label"),),
                )
                break


def _is_slip_of(demand: Requirement, usual: Requirement) -> bool:
    if demand.values == usual.values:
        return is_slip(demand.key, usual.key)
    is_single = len(demand.values) == len(usual.values) == 1
    return demand.key == usual.key and is_single and is_slip(demand.values[0], usual.values[0])


def _severity(placement: Placement) -> Severity:
    return Severity.NOTE if placement.workload.disabled else Severity.WARNING


@cache
def _meant_key(key: str) -> str:
    """The known key, for a slip of the keyboard or for its name under another of the domains."""
    domain, _, name = key.rpartition("/")
    for known in () if key in _KEYS or not domain else _KEYS:
        own_domain, _, own_name = known.partition("/")
        is_moved = name == own_name and domain in _DOMAINS and own_domain in _DOMAINS
        if is_moved or is_slip(key, known):
            return known
    return ""


def _meant_value(demand: Requirement) -> str:
    """Lists often name a value in each of its spellings, and one that is right will do."""
    values = _KEYS.get(demand.key, ())
    if demand.operator != "In" or not values or not set(values).isdisjoint(demand.values):
        return ""
    first = demand.values[0]
    meant = (v for v in values if is_slip(first, v) or _OTHER_NAMES.get(first) == v)
    return next(meant, "")
