"""The pods that GKE refuses, though Kubernetes itself would admit them."""

from collections.abc import Iterator

from placement_lint.model.document import is_literal
from placement_lint.model.pod import Requirement
from placement_lint.model.policies import CRITICAL_CLASSES, Quota
from placement_lint.model.pool import ARCH, AUTOPILOT, HOSTNAME, INSTANCE_TYPE, OS
from placement_lint.scheduling.labels import meets
from placement_lint.scheduling.placement import Placement

AUTOPILOT_KEYS = (OS, ARCH, HOSTNAME, INSTANCE_TYPE)
_AUTOPILOT_DOMAINS = ("topology.kubernetes.io", "failure-domain.beta.kubernetes.io")
# Autopilot's list grows with each release, so all of Google's own keys are taken to be on it.
_GOOGLE = ("google.com", "gke.io")
_NODE_POOL = "cloud.google.com/gke-nodepool"
_OWN_NAMESPACES = ("kube-system", "gke-", "gmp-")


def lacks_critical_quota(placement: Placement) -> bool:
    """GKE limits the critical priority classes to the namespaces that have a quota for them."""
    name, namespace = placement.pod.priority_class, placement.workload.document.namespace
    if name not in CRITICAL_CLASSES or {p.platform for p in placement.cluster.pools} != {"gke"}:
        return False
    if not namespace or not is_literal(namespace) or namespace.startswith(_OWN_NAMESPACES):
        return False
    return not any(
        quota.unknown or any(s.key == "PriorityClass" and meets(s, name) for s in quota.scopes)
        for quota in placement.index.companions.every(Quota, namespace)
    )


def refused_by_autopilot(placement: Placement) -> Iterator[Requirement]:
    """Any other key must be a workload separation: selected, and tolerated under the same name."""
    pod, pools = placement.pod, placement.cluster.pools
    if not pools or any(pool.kind != AUTOPILOT for pool in pools):
        return
    tolerated = {toleration.key for toleration in pod.tolerations} | pod.unknown_tolerations
    for demand in pod.demands if "" not in pod.unknown_tolerations else ():
        key, domain = demand.key, demand.key.rpartition("/")[0]
        is_listed = (
            key in AUTOPILOT_KEYS or domain in _AUTOPILOT_DOMAINS or domain.endswith(_GOOGLE)
        )
        if not ((is_listed and key != _NODE_POOL) or key in tolerated or demand.added_by):
            yield demand
