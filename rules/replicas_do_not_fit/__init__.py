from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import describe, listed, sentence
from placement_lint.rule_api.names import PREFERRED
from placement_lint.rule_api.questions import shortfall
from placement_lint.rule_api.values import HostPort, Plain, PodTerm, Reason, Shortfall, Spread


@rule("replicas-do-not-fit", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    short = shortfall(placement) if workload.long_running is not False else None
    if short is None or workload.replicas is None or workload.replicas_at is None:
        return
    closed = [reason for group in short.held_back for reason in placement.blockers(group)]
    related = [Related(workload.replicas_at, f"{workload.replicas} are wanted")]
    related += (Related(limit.at, describe(limit)) for limit in short.limits[1:])
    related += (Related(r.offered, "this closes a domain") for r in closed if r.offered is not None)
    role = placement.cluster.settings.role
    by_hand = any(reason.taint and role(reason.taint.key) == "dedicated" for reason in closed)
    remedy, paste = _remedy(short, closed)
    yield Problem(
        short.limits[0].at if short.limits else workload.replicas_at,
        f"{workload} gets at most {short.most} of {workload.replicas} replicas placed, and the "
        f"rest stay Pending. {sentence(short.cause(placement))}",
        remedy,
        Severity.WARNING if placement.sees_all_it_can_use or by_hand else Severity.NOTE,
        paste,
        tuple(related),
        harm=workload.replicas - short.most,
        involves=tuple(group.paths for group in placement.selection.passing),
    )


def _remedy(short: Shortfall, closed: list[Reason]) -> tuple[str, Plain]:
    limit = short.limits[0] if short.limits else None
    if isinstance(limit, PodTerm):
        soft: Plain = [{"weight": 100, "podAffinityTerm": limit.at.data}]
        return "Add nodes, lower replicas, or make the rule soft:", {
            "podAntiAffinity": {PREFERRED: soft}
        }
    if isinstance(limit, HostPort):
        return "Add nodes, lower replicas, or use a Service in place of the host port.", None
    if not isinstance(limit, Spread):
        return "Add nodes, lower replicas, or ask for less.", None
    if taints := [str(reason.taint) for reason in closed if reason.taint]:
        return (
            f"Remove the taint {listed(taints)}, or make the spread soft with whenUnsatisfiable: "
            "ScheduleAnyway, or have it leave tainted nodes out:"
        ), {"nodeTaintsPolicy": "Honor"}
    opening = listed(reason.change for reason in closed) or "add nodes to the smallest domain"
    return sentence(opening)[:-1] + ", or make the spread soft:", {
        "whenUnsatisfiable": "ScheduleAnyway"
    }
