from collections.abc import Iterator

from placement_lint.rule_api import Field, Placement, Problem, Related, Survey, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.names import KARPENTER

_NAME = "app.kubernetes.io/name"
_OTHER_NODES = "a node group or a Fargate profile"


@rule("bootstrap-deadlock", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    if not any(pool.autoscaler == KARPENTER for pool in survey.cluster.pools):
        return
    for karpenter in filter(_is_karpenter, survey.placements):
        if _waits_for_karpenter(karpenter):
            yield Problem(
                _steering(karpenter),
                f"{karpenter.workload} can run only on {_pools(karpenter)}, whose nodes it has to "
                "launch itself. In a new cluster, or once those nodes are gone, it never starts.",
                f"Run it on {_OTHER_NODES}.",
                related=(Related(karpenter.usable[0].pool.at, "Karpenter launches these"),),
            )
        elif karpenter.usable and _uses_cluster_dns(karpenter):
            servers = list(filter(_is_dns, survey.placements))
            if servers and all(map(_waits_for_karpenter, servers)):
                yield _dns(karpenter, servers[0])


def _dns(karpenter: Placement, dns: Placement) -> Problem:
    return Problem(
        karpenter.workload.at["dnsPolicy"],
        f"{karpenter.workload} resolves names through {dns.workload}, which can run only on "
        f"{_pools(dns)}. Until Karpenter launches a node there, neither can start.",
        f"Run the DNS on {_OTHER_NODES}, or let Karpenter use its node's resolver:",
        paste={"dnsPolicy": "Default"},
        related=(Related(_steering(dns), "the DNS waits for Karpenter"),),
    )


def _waits_for_karpenter(placement: Placement) -> bool:
    """Auto Mode's Karpenter runs outside the cluster, and waits for nothing."""
    pools = [group.pool for group in placement.usable]
    named = {value for demand in placement.aims for value in demand.values}
    return (
        bool(pools)
        and all(pool.autoscaler == KARPENTER and not pool.is_auto_mode for pool in pools)
        and placement.sees_all_it_can_use
        and (placement.cluster.complete or named.isdisjoint(placement.cluster.declared_elsewhere))
    )


def _is_karpenter(placement: Placement) -> bool:
    workload = placement.workload
    if not workload.whole:
        return _is_release_of(placement, "karpenter")
    images = (container["image"].raw for container in workload.at["containers"].items())
    return workload.kind == "Deployment" and (
        workload.pod.labels.get(_NAME) == "karpenter"
        or ("karpenter" in str(workload) and any("karpenter/controller" in i for i in images))
    )


def _is_dns(placement: Placement) -> bool:
    workload = placement.workload
    if not workload.whole:
        return _is_release_of(placement, "coredns")
    return workload.pod.labels.get("k8s-app") in ("kube-dns", "coredns")


def _is_release_of(placement: Placement, chart: str) -> bool:
    """Values at the top of a release of that name. Deeper ones are for other components."""
    workload = placement.workload
    is_top = workload.at.parent is None or workload.at.name in ("values", "valuesObject")
    return is_top and not workload.disabled and workload.document.outermost.name == chart


def _uses_cluster_dns(placement: Placement) -> bool:
    """ClusterFirst is the default of a pod and of Karpenter's chart, except on a host's network."""
    spec = placement.workload.at
    policy = spec["dnsPolicy"]
    if policy.unknown or (spec["hostNetwork"].boolean and policy.raw != "ClusterFirstWithHostNet"):
        return False
    return policy.raw.startswith("ClusterFirst") or (placement.workload.complete and not policy)


def _steering(placement: Placement) -> Field:
    aims = (demand.at for demand in placement.aims if not demand.added_by)
    return next(aims, placement.workload.written("tolerations"))


def _pools(placement: Placement) -> str:
    return listed(map(str, placement.usable))
