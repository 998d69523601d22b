"""ReadWriteOnce disks, which one node at a time can attach. The scheduler does not know that."""

import re

from placement_lint.model.cluster import OF_CLASS, Cluster, StorageClass, Volume
from placement_lint.model.pod import Mount
from placement_lint.model.workload import Claim
from placement_lint.scheduling.admission import class_of
from placement_lint.scheduling.placement import Placement

_NEVER_ATTACHED = ("hostPath", "local", "nfs", "cephfs", "azureFile", "glusterfs")


def is_attached(claim: Claim, cluster: Cluster) -> bool:
    """Whether it is taken to be such a disk: nothing shows a local volume or a network share."""
    if claim.access_modes != ("ReadWriteOnce",):
        return False
    volumes, document = cluster.objects.volumes, claim.at.document
    if claim.volume:
        volume = volumes.find(claim.volume, document)
        return volume is not None and _is_a_disk(volume, cluster)
    spare = volumes.find(f"{OF_CLASS}{claim.storage_class}", document)
    if spare and not _is_a_disk(spare, cluster):
        return False  # A declared volume of its class binds before one is made.
    if storage := class_of(claim, cluster):
        return _attaches(storage.provisioner, cluster) and not _is_named_local(storage, cluster)
    if claim.storage_class is None:
        return not cluster.has_local_default
    is_named = not document.template and re.fullmatch(r"\w[\w.-]*", claim.storage_class)
    return bool(is_named) and _attaches(claim.storage_class, cluster)


def _is_named_local(storage: StorageClass, cluster: Cluster) -> bool:
    """A class of local volumes waits for its pod. Its name counts if its driver is not known."""
    words = set(re.split(r"[-.]", storage.name))
    return (
        bool(storage.waits_for_pod)
        and storage.provisioner not in cluster.settings.zonal_provisioners
        and not words.isdisjoint(cluster.settings.unattached_storage)
    )


def _is_a_disk(volume: Volume, cluster: Cluster) -> bool:
    spec = volume.at["spec"]
    is_never_attached = any(spec[kind] for kind in _NEVER_ATTACHED)
    return not is_never_attached and _attaches(spec.at("csi.driver").raw, cluster)


def _attaches(driver: str, cluster: Cluster) -> bool:
    return not any(word in driver.lower() for word in cluster.settings.unattached_storage)


def may_part(placement: Placement) -> bool:
    """Whether two of its pods may well land on different nodes."""
    if placement.pinned or placement.pod.affinity:
        return False
    if placement.pod.unknown & {"nodeSelector", "nodeAffinity", "nodeName"}:
        return False
    pools = [pool for group in placement.usable for pool in group.members]
    most = sum(1 if pool.is_node else pool.max_size or 2 for pool in pools)
    if placement.aims:  # A label of its own is often on one node.
        return most > 1 and placement.sees_all_it_can_use
    return most > 1 or not placement.cluster.seems_complete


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
