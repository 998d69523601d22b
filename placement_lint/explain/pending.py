"""Why a pod waits, beyond what each node says: refusals, claims, and the pods in its way."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.model.pod import Mount, Pod
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.model.quantity import format_milli
from placement_lint.rule_api import Placement
from placement_lint.scheduling.admission import class_of
from placement_lint.scheduling.cluster_state import domain_of
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.gates.host_ports import collide
from placement_lint.scheduling.gke_admission import lacks_critical_quota, refused_by_autopilot
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.peers import incoming_term_matches, spread_counts, term_matches
from placement_lint.scheduling.validation import refusals
from placement_lint.scheduling.validation.layout import misplaced
from placement_lint.scheduling.validation.pod_terms import PODS_REFUSED

_MOST_NODES = 5
_UNBOUND = "pod has unbound immediate PersistentVolumeClaims"


class Obstacle(NamedTuple):
    """What stops a pod before any node is tried. `event` is the scheduler's word for it."""

    reason: str
    event: str | None = None


def obstacle(placement: Placement) -> Obstacle | None:
    workload = placement.workload
    if workload.live:
        waiting = placement.pod.mounts if waits(placement) else ()
        return next(filter(None, (_claim_obstacle(placement, mount) for mount in waiting)), None)
    for found in (one for block in workload.blocks for one in refusals(block)):
        if found.outcome in ("", PODS_REFUSED):
            whom = "it" if workload.whole and not found.outcome else "its pods"
            return Obstacle(f"the API server refuses {whom}: {found.reason}")
    for stray in misplaced(workload.document) if workload.whole else ():
        if stray.at and stray.at.parent is not None:
            where = stray.at.parent.dotted or "its top level"
            return Obstacle(f"the API server refuses it: {stray.at.name} is not a field of {where}")
    refusal, policies = placement.creation.refusal(workload), placement.cluster.objects.policies
    if refusal and not (refusal.lacks_amounts and policies.source_of_defaults()):
        return Obstacle(f"the API server refuses its pods: {refusal.reason}")
    return _gke_obstacle(placement)


def _gke_obstacle(placement: Placement) -> Obstacle | None:
    """Only where no other file can bring the toleration or the quota."""
    workload = placement.workload
    for demand in refused_by_autopilot(placement) if workload.complete else ():
        return Obstacle(f"GKE Autopilot refuses it: it allows no selector on {demand.key}")
    is_critical = workload.whole and lacks_critical_quota(placement)
    if is_critical and placement.index.companions.is_settled(workload.document):
        name = placement.pod.priority_class
        return Obstacle(f"GKE refuses its pods: its namespace has no ResourceQuota for {name}")
    return None


def waits(placement: Placement) -> bool:
    """Whether it is a pod from a dump that has no node."""
    workload = placement.workload
    return workload.live and not placement.pinned and not workload.finished


def _claim_obstacle(placement: Placement, mount: Mount) -> Obstacle | None:
    """A dump with no claim at all may not have been asked for claims."""
    claim, said = placement.claim(mount), last_failure(placement)
    if claim is None:
        event = f'persistentvolumeclaim "{mount.claim}" not found'
        is_missing = event in said or placement.cluster.objects.claims.names
        return Obstacle(f"its claim {mount.claim} does not exist", event) if is_missing else None
    storage = class_of(claim, placement.cluster)
    at_once = storage.waits_for_pod is False if storage else claim.storage_class == ""
    if claim.volume or not (at_once or _UNBOUND in said):
        return None
    return Obstacle(f"its claim {mount.claim} is not bound to a volume", _UNBOUND)


def claim_notes(placement: Placement) -> Iterator[str]:
    """For claims that may or may not be why it waits."""
    for mount in placement.pod.mounts if waits(placement) else ():
        claim = placement.claim(mount)
        if claim is None:
            yield f"Its claim {mount.claim} is missing, or the dump was made without pvc."
        elif not claim.volume:
            storage = class_of(claim, placement.cluster)
            yield f"Its claim {mount.claim} is not bound" + (
                f", since its class {storage.name} waits until the pod has a node."
                if storage and storage.waits_for_pod
                else "; unless its StorageClass waits for the pod, that is why it has no node."
            )


def last_failure(placement: Placement) -> str:
    """The first sentence of the pod's own account. What follows it is about preemption."""
    conditions = placement.workload.document.top.at("status.conditions").items()
    message = next((c["message"].raw for c in conditions if c["type"].raw == "PodScheduled"), "")
    return message and message.split(". ")[0].removesuffix(".") + "."


def holders(placement: Placement) -> Iterator[str]:
    """For the nodes that come closest, the pods that hold the room, the port or the domain."""
    if not placement.stranded or placement.pinned:
        return
    shown = 0
    for group in sorted(placement.groups, key=placement.distance):
        pool = group.pool
        found = [held for r in placement.blockers(group) if (held := _held(placement, pool, r))]
        yield from (f"{pool.name}: {held}" for held in dict.fromkeys(found))
        shown += bool(found)
        if shown == _MOST_NODES:
            return


def _held(placement: Placement, pool: Pool, reason: Reason) -> str:
    pod, state, owners = placement.pod, placement.state, placement.index.workloads

    def names(what: str, pods: list[Pod]) -> str:
        titles = sorted(str(owners[one]) for one in pods)
        return f"{what} is held by {listed(titles, limit=3)}" if pods else ""

    def sharing(key: str) -> list[Pod]:
        own = domain_of(pool, key)
        return [p for node, p in state.running() if own is not None and domain_of(node, key) == own]

    def domain(key: str, pods: list[Pod]) -> str:
        return names(f"the domain {key}={domain_of(pool, key)}", pods)

    occupants = state.occupants(pool)
    if reason.event == "Too many pods":
        return names("every pod slot", list(occupants))
    if (resource := reason.event.removeprefix("Insufficient ")) != reason.event:
        asks = ((r.milli, p) for p in occupants for r in p.requests if r.resource == resource)
        ranked = sorted((-milli, str(owners[p])) for milli, p in asks if milli)
        shares = [f"{title} ({format_milli(-milli)})" for milli, title in ranked]
        return f"{resource} is held by {listed(shares, limit=3)}" if shares else ""
    for port in (port for port in pod.host_ports if port.at is reason.asked):
        rivals = [p for p in occupants if any(collide(port, used) for used in p.host_ports)]
        return names(f"the port {port.port}", rivals)
    for term in (term for term in pod.anti_affinity if term.at is reason.asked):
        near = sharing(term.topology_key)
        rivals = [p for p in near if incoming_term_matches(term, pod, p, state) is Verdict.OPEN]
        return domain(term.topology_key, rivals)
    for spread in (spread for spread in pod.spreads if spread.at is reason.asked):
        key = spread.topology_key
        return domain(key, [p for p in sharing(key) if spread_counts(spread, pod, p)])
    for _, other in state.running() if reason.offered is not None else ():
        for term in (term for term in other.anti_affinity if term.at is reason.offered):
            if term_matches(term, other, pod, state) is Verdict.OPEN:
                return domain(term.topology_key, [other])
    return ""
