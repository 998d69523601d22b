from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.questions import tolerates


@rule("control-plane-toleration", on=Placement, notes_only=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, role = placement.workload, placement.cluster.settings.role
    candidates = [t for t in placement.tolerations if role(t.key) == "control-plane"]
    meant_for_it = (
        workload.agent
        or workload.at["priorityClassName"].raw.startswith("system-")
        or any(role(demand.key) == "control-plane" for demand in placement.aims)
    )
    if not candidates or meant_for_it:
        return
    reached = [
        (toleration, Related(taint.at, f"the taint of {group}"))
        for group in placement.usable
        for taint in group.pool.taints
        for toleration in candidates
        if tolerates(toleration, taint)
    ]
    if reached or not (placement.cluster.complete or placement.aims):
        toleration = reached[0][0] if reached else candidates[0]
        yield Problem(
            toleration.at,
            f"{workload} tolerates {toleration.key}, so it may land on the control plane and "
            "compete with etcd and the API server.",
            "Remove the toleration, unless it has to run there.",
            Severity.NOTE,
            related=tuple(related for _, related in reached[:1]),
        )
