from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.names import COMPUTE_TYPE, ZONE
from placement_lint.rule_api.questions import class_of, meets
from placement_lint.rule_api.values import Mount, Requirement, StorageClass

_EBS = ("ebs.csi.aws.com", "kubernetes.io/aws-ebs")
_AUTO_MODE_EBS = "ebs.csi.eks.amazonaws.com"


@rule("volume-binding", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, cluster = placement.workload, placement.cluster
    for mount in placement.pod.mounts:
        claim = placement.claim(mount)
        storage = class_of(claim, cluster) if claim and not claim.volume else None
        if claim is None or storage is None or claim.has_node:
            continue
        if storage.waits_for_pod and placement.pinned and not workload.live:
            yield _never_bound(placement, mount, storage)
        if problem := _no_driver(placement, mount, storage):
            yield problem
        zonal = (
            storage.provisioner in cluster.settings.zonal_provisioners and not storage.spans_zones
        )
        if storage.waits_for_pod is False and zonal and (demand := _zone_limit(placement, storage)):
            yield Problem(
                storage.at,
                f"StorageClass {storage.name} makes each disk before its pod is scheduled, in any "
                f"zone. {workload} needs {demand}, so a disk made elsewhere leaves it Pending.",
                "Make the disk where the pod lands:",
                paste={"volumeBindingMode": "WaitForFirstConsumer"},
                related=(
                    Related(demand.at, "this limits the zones"),
                    Related(mount.at, "the claim"),
                ),
            )


def _no_driver(placement: Placement, mount: Mount, storage: StorageClass) -> Problem | None:
    """Auto Mode's nodes attach disks through a driver of their own, and only they run it."""
    if storage.provisioner not in (*_EBS, _AUTO_MODE_EBS) or not placement.usable:
        return None
    pools = [group.pool for group in placement.usable]
    is_sure = placement.sees_all_it_can_use
    if storage.provisioner in _EBS:
        nodes, meant = "EKS Auto Mode nodes, which do not", _AUTO_MODE_EBS
        is_wrong = all(
            pool.is_auto_mode for pool in (pools if is_sure else placement.cluster.pools)
        )
    else:
        nodes, meant = "nodes outside EKS Auto Mode, which do not", _EBS[0]
        is_wrong = is_sure and all(pool.label(COMPUTE_TYPE) is None for pool in pools)
    if not is_wrong:
        return None
    return Problem(
        storage.at.document.top["provisioner"],
        f"{placement.workload} can run only on {nodes} run the driver {storage.provisioner}. "
        f"Claim {mount.claim} never gets its disk there, and the pod does not start.",
        f"Use a StorageClass with the provisioner {meant}.",
        related=(Related(mount.at, "the claim"), Related(pools[0].at, "the nodes")),
    )


def _never_bound(placement: Placement, mount: Mount, storage: StorageClass) -> Problem:
    workload = placement.workload
    return Problem(
        workload.at["nodeName"],
        f"{workload} skips the scheduler with nodeName, so claim {mount.claim}, which waits for "
        "the scheduler's choice, never binds and the pod stays Pending.",
        "Select the node instead:",
        Severity.ERROR if placement.certain else Severity.WARNING,
        {"nodeSelector": {"kubernetes.io/hostname": workload.at["nodeName"].raw}},
        (Related(mount.at, "the claim"), Related(storage.at, "it binds only once scheduled")),
    )


def _zone_limit(placement: Placement, storage: StorageClass) -> Requirement | None:
    """A demand that keeps the pod out of a zone in which a disk may be made."""
    allowed = {
        zone for term in storage.topologies for demand in term.labels for zone in demand.values
    }
    known = set(placement.index.label_values.get(ZONE, ()))
    zones = allowed or (known if placement.cluster.complete else None)
    pod = placement.pod
    alternatives = [
        [demand for demand in pod.node_selector + labels if _is_on_zone(demand)]
        for labels in [term.labels for term in pod.node_terms] or [()]
    ]
    for zone in sorted(zones) if zones else [None]:
        unmet = [[d for d in demands if not (zone and meets(d, zone))] for demands in alternatives]
        if all(unmet):
            return unmet[0][0]
    labels = [group.pool.label(ZONE) for group in placement.usable]
    if zones and placement.aims and labels and all(label and label.values for label in labels):
        reached = {zone for label in labels if label for zone in label.values or ()}
        return None if zones <= reached else placement.aims[0]
    return None


def _is_on_zone(demand: Requirement) -> bool:
    return demand.key.endswith("/zone") and demand.operator in ("In", "NotIn")
