"""ReadWriteOnce disks, which one node at a time can attach. The scheduler does not know that."""

import re

from placement_lint.model.cluster import Cluster
from placement_lint.model.pod import Mount
from placement_lint.model.workload import Claim
from placement_lint.scheduling.admission import class_of
from placement_lint.scheduling.placement import Placement

_NEVER_ATTACHED = ("hostPath", "local", "nfs", "cephfs", "azureFile", "glusterfs")


def is_attached(claim: Claim, cluster: Cluster) -> bool:
    """Whether it is taken to be such a disk: nothing shows a local volume or a network share."""
    if claim.access_modes != ("ReadWriteOnce",):
        return False
    if claim.volume:
        volume = cluster.objects.volumes.find(claim.volume, claim.at.document)
        if volume is None or any(volume.at["spec"][kind] for kind in _NEVER_ATTACHED):
            return False
        driver = volume.at.at("spec.csi.driver").raw
    elif storage := class_of(claim, cluster):
        driver = storage.provisioner
    elif claim.storage_class is None:
        return not cluster.has_local_default
    else:
        driver = claim.storage_class
        if not driver or claim.at.document.template or not re.fullmatch(r"[\w.-]+", driver):
            return False
    return not any(word in driver.lower() for word in cluster.settings.unattached_storage)


def may_part(placement: Placement) -> bool:
    """Whether two of its pods may well land on different nodes."""
    if placement.pinned or any(term.required for term in placement.pod.affinity):
        return False
    if placement.pod.unknown & {"nodeSelector", "nodeAffinity", "nodeName"}:
        return False
    pools = [pool for group in placement.usable for pool in group.members]
    most = sum(1 if pool.is_node else pool.max_size or 2 for pool in pools)
    if placement.aims:  # A label of its own is often on one node.
        return most > 1 and placement.sees_all_it_can_use
    return most > 1 or not placement.cluster.complete


def attached_mounts(placement: Placement) -> list[tuple[Mount, Claim]]:
    """Its claims on such disks, if nothing keeps its pods on one node."""
    workload, cluster = placement.workload, placement.cluster
    if not (workload.complete and placement.pod.mounts) or workload.live:
        return []
    shared = (m for m in placement.pod.mounts if m.claim not in workload.claim_templates)
    claims = [(mount, claim) for mount in shared if (claim := placement.claim(mount))]
    attached = [(mount, claim) for mount, claim in claims if is_attached(claim, cluster)]
    documents = (workload.document, *(claim.at.document for _, claim in attached))
    is_sure = attached and placement.index.companions.is_settled(*documents)
    return attached if is_sure and may_part(placement) else []
