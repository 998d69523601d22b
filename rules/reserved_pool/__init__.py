from collections.abc import Iterator
from fnmatch import fnmatchcase

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.questions import first_tolerating, has_labels, is_literal
from placement_lint.rule_api.values import Group, Reservation


@rule("reserved-pool", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, namespace = placement.workload, placement.pod.namespace
    if workload.agent or workload.finished:
        return
    for reservation in placement.cluster.settings.reserved:
        if any(fnmatchcase(namespace, pattern) for pattern in reservation.namespaces):
            continue
        reached = (
            group
            for group in placement.usable
            if has_labels(group.pool, reservation.nodes) and _gets_in(placement, group)
        )
        if group := next(reached, None):
            yield _problem(placement, reservation, group)


def _gets_in(placement: Placement, group: Group) -> bool:
    """A toleration that is not known to be there lets nobody in."""
    taints = (taint for taint in group.pool.taints if taint.repels)
    return placement.pinned or all(first_tolerating(placement.pod.tolerations, t) for t in taints)


def _problem(placement: Placement, reservation: Reservation, group: Group) -> Problem:
    workload = placement.workload
    taints = [taint for taint in group.pool.taints if taint.repels]
    ways_in = [t.at for taint in taints if (t := first_tolerating(placement.tolerations, taint))]
    ways_in += (demand.at for demand in placement.aims if not demand.added_by)
    ways_in += [workload.at["nodeName"]] if placement.pinned else []
    name = placement.pod.namespace
    known = name and is_literal(name) and "namespace" not in placement.pod.unknown
    written = workload.document.outermost.namespace or not workload.whole
    evident = known and (workload.complete or (written and (workload.whole or ways_in)))
    remedy = "Remove what lets it in" if taints else "Taint those nodes, keep it off them"
    return Problem(
        ways_in[0] if ways_in else workload.written("nodeSelector"),
        f"{workload} can land on {group}, which is reserved for "
        f"{listed(reservation.namespaces) or 'per-node agents'}.",
        f"{remedy}, or add its namespace to the reservation.",
        Severity.WARNING if evident else Severity.NOTE,
        related=(
            Related(group.pool.at, "the reserved nodes"),
            Related(reservation.at, "the reservation"),
        ),
        involves=(group.paths,),
    )
