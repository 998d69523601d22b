from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import Field, Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import describe, listed, sentence, what_sets_room
from placement_lint.rule_api.names import PREFERRED
from placement_lint.rule_api.questions import alone_on_one_node, shortfall
from placement_lint.rule_api.values import (
    HostPort,
    Plain,
    PodTerm,
    Reason,
    Request,
    Shortfall,
    Spread,
)


@rule("replicas-do-not-fit", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, scale = placement.workload, placement.scale
    if workload.long_running is False or workload.disabled:
        return
    if (short := shortfall(placement)) and scale.wanted and scale.wanted_at is not None:
        opening = f"{workload} gets at most {short.most} of {scale.wanted} replicas placed"
        yield _problem(placement, short, opening, scale.wanted, scale.wanted_at)
    elif problem := _on_one_node(placement):
        yield problem
    elif scale.autoscaler and scale.most and (short := shortfall(placement, scale.most)):
        at = scale.autoscaler.most_at
        opening = (
            f"Under load, {workload} gets at most {short.most} of {scale.most} replicas placed"
        )
        problem = _problem(placement, short, opening, scale.most, at)
        related = (Related(problem.at, "this limits the replicas"), *problem.related)
        yield replace(problem, at=at, severity=Severity.NOTE, related=related)


def _on_one_node(placement: Placement) -> Problem | None:
    workload, wanted = placement.workload, placement.scale.wanted or 0
    alone = alone_on_one_node(placement.pod) if workload.complete and wanted > 1 else None
    if alone is None or placement.proven:
        return None
    return Problem(
        alone.limit.at,
        f"{workload} gets at most 1 of {wanted} replicas placed: {alone.held_by} holds it to one "
        f"node, where {describe(alone.limit)} allows one pod.",
        "Let it use more nodes, or run one replica.",
        related=(Related(alone.held_by.at, "its only node"),),
        harm=wanted - 1,
    )


def _problem(
    placement: Placement, short: Shortfall, opening: str, wanted: int, at: Field
) -> Problem:
    closed = [reason for group in short.held_back for reason in placement.blockers(group)]
    related = [Related(at, f"{wanted} are wanted")]
    related += (Related(limit.at, describe(limit)) for limit in short.limits[1:])
    related += (Related(r.offered, "this closes a domain") for r in closed if r.offered is not None)
    pools = [group.pool for group in placement.usable]
    if all(isinstance(limit, Request) for limit in short.limits):
        related += what_sets_room(pools, placement.state)
    else:
        related += (Related(p.size_at, f"the most nodes of {p}") for p in pools if p.size_at)
    role = placement.cluster.settings.role
    by_hand = any(reason.taint and role(reason.taint.key) == "dedicated" for reason in closed)
    is_sure = placement.sees_all_it_can_use or by_hand or alone_on_one_node(placement.pod)
    remedy, paste = _remedy(short, closed)
    return Problem(
        short.limits[0].at if short.limits else at,
        f"{opening}, and the rest stay Pending. {sentence(short.cause(placement))}",
        remedy,
        Severity.WARNING if is_sure else Severity.NOTE,
        paste,
        tuple(related),
        harm=wanted - short.most,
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
