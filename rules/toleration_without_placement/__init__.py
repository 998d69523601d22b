import re
from collections.abc import Iterator

from placement_lint.rule_api import Fix, Placement, Problem, Put, Related, Severity, rule
from placement_lint.rule_api.advice import listed, selector_for
from placement_lint.rule_api.names import OS
from placement_lint.rule_api.questions import is_extended, tolerates
from placement_lint.rule_api.values import Taint, Toleration, Workload

_STEERING = re.compile(r"node_?(selector|affinity|name)", re.IGNORECASE)
_CAPACITY_TYPE = re.compile(r"(ec2)?spot|preemptible|on[-_]?demand", re.IGNORECASE)


@rule("toleration-without-placement", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    role = placement.cluster.settings.role
    aimless = [t for t in placement.tolerations if t.key and role(t.key) in ("dedicated", "spot")]
    if not aimless or placement.workload.agent or _is_steered(placement):
        return
    taints = {
        toleration: [t for t in placement.index.taints if tolerates(toleration, t) and t.repels]
        for toleration in aimless
    }
    if placement.cluster.complete:  # A toleration that no node needs is another rule's.
        aimless = [toleration for toleration in aimless if taints[toleration]]
    wanted = {taint for found in taints.values() for taint in found}
    elsewhere = any(wanted.isdisjoint(group.pool.taints) for group in placement.usable)
    if aimless and (elsewhere or not wanted or not placement.cluster.complete):
        first = min(aimless, key=lambda t: (not _is_dedicated(placement, t), not taints[t]))
        yield _problem(placement, first, aimless, taints[first], evident=elsewhere or not wanted)


def _is_dedicated(placement: Placement, toleration: Toleration) -> bool:
    """Pods accept a capacity type, such as `lifecycle=spot`, without needing it."""
    key = toleration.key
    if any(map(_CAPACITY_TYPE.fullmatch, (key.rpartition("/")[2], toleration.value))):
        return False
    return placement.cluster.settings.role(key) == "dedicated"


def _is_steered(placement: Placement) -> bool:
    pod = placement.pod
    preferred = (demand for term in pod.preferred_terms for demand in term.labels + term.names)
    return bool(
        any(
            demand.key.removeprefix("beta.") != OS or demand in placement.aims
            for demand in (*pod.demands, *preferred)
        )
        or any(term.names or term.partial for term in pod.node_terms)
        or pod.node_name
        or pod.runtime_class
        or pod.affinity
        or any(is_extended(request.resource) for request in pod.requests)
        or any(mount.reach for mount in pod.mounts)
        or pod.unknown & {"nodeSelector", "nodeAffinity", "nodeName", "preference"}
        or placement.foreign
    )


def _is_all_of_a_release(workload: Workload) -> bool:
    """Every layer of its values is merged here, and none selects nodes for any of its pods."""
    document = workload.document
    if not document.origin or document.kind or document.is_partial or workload.disabled:
        return False
    return not any(_STEERING.search(str(at.name)) and at.data for at in document.top.walk())


def _problem(
    placement: Placement,
    toleration: Toleration,
    aimless: list[Toleration],
    taints: list[Taint],
    evident: bool,
) -> Problem:
    workload, index = placement.workload, placement.index
    dedicated = _is_dedicated(placement, toleration)
    pools = [pool for taint in taints for pool in index.taints[taint]]
    selector = selector_for(pools, taints[0], index) if pools else None
    remedy = "Remove the toleration or, if the pod belongs there, select those nodes"
    remedy += ":" if selector else " by a label that only they carry, such as:"
    is_all_known = workload.complete or bool(pools and _is_all_of_a_release(workload))
    written = workload.written("nodeSelector")
    edits = tuple(Put(written[key], value) for key, value in (selector or {}).items())
    return Problem(
        toleration.at,
        f"{workload} tolerates {listed(map(str, aimless))}, but nothing sends it to those nodes, "
        "so it can land on any other.",
        remedy,
        Severity.WARNING if is_all_known and dedicated and evident else Severity.NOTE,
        paste={"nodeSelector": selector or {toleration.key: toleration.value or "true"}},
        related=tuple(Related(t.at, f"{index.taints[t][0]} has the taint") for t in taints[:1]),
        fix=Fix(edits) if edits and workload.complete else None,
    )
