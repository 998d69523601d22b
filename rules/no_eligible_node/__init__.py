from collections.abc import Iterator

from placement_lint.model.pool import ARCH, HOSTNAME, OS, ZONE
from placement_lint.model.prose import listed, sentence
from placement_lint.rule_api import Field, Placement, Problem, Related, Severity, rule
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.remedies import adding_tolerations, respelling, tolerations_for
from placement_lint.scheduling.scene import Group

# Nodes that the repository does not declare have these labels too, with any value.
_EVERY_NODES_LABELS = (HOSTNAME, OS, ARCH, ZONE)
_MOST_REASONS = 5


@rule("no-eligible-node", on=Placement, supersedes=("unused-toleration", "leftover-taint"))
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    if placement.stranded and not (placement.pinned and workload.live):
        if severity := _severity(placement):
            known = "no node" if placement.cluster.complete else "no known node"
            opening = f"{workload} fits {known}. The closest is {placement.closest}"
            yield _problem(placement, placement.closest, opening, severity)
    elif workload.is_daemon_set and not placement.foreign:
        for group in placement.targets.passing:
            if group not in placement.usable and not group.pool.is_fargate:
                opening = f"{workload} gets a pod on {group}, where it stays Pending"
                yield _problem(placement, group, opening, Severity.WARNING)
                break


def _severity(placement: Placement) -> Severity | None:
    blockers = placement.blockers(placement.closest)
    if placement.workload.agent and any(r.demand and r.demand.key == OS for r in blockers):
        return Severity.NOTE  # Charts ship an agent for each operating system.
    if placement.proven:
        return Severity.ERROR
    if placement.cluster.complete:
        said = placement.aims or placement.pinned or placement.workload.whole
        return Severity.WARNING if said else Severity.NOTE
    if not placement.aims:
        return None  # Ordinary nodes are the ones that repositories least often declare.
    near_miss = _selects_tainted_pool(placement, blockers) or _names_no_pool(placement, blockers)
    return Severity.WARNING if near_miss else Severity.NOTE


def _selects_tainted_pool(placement: Placement, blockers: list[Reason]) -> bool:
    verdict, pool = placement.selection.verdicts[placement.closest], placement.closest.pool
    # A label that it may or may not have, such as an instance type, does not undo naming it.
    written = {key for key, label in pool.labels.items() if label.at.name == key}
    named = any(demand.key in written for demand in placement.aims)
    return (
        (verdict is Verdict.OPEN or (verdict is Verdict.UNKNOWN and named))
        and any(reason.taint for reason in blockers)
        and any(demand.key != ZONE for demand in placement.aims)
    )


def _names_no_pool(placement: Placement, blockers: list[Reason]) -> bool:
    offered = placement.survey.label_values
    return any(
        demand.key in offered
        and demand.key not in _EVERY_NODES_LABELS
        and offered[demand.key].keys().isdisjoint(demand.values)
        and not any(map(placement.cluster.declared_elsewhere, demand.values))
        for reason in blockers
        if (demand := reason.demand) and demand.operator == "In"
    )


def _problem(placement: Placement, group: Group, opening: str, severity: Severity) -> Problem:
    workload, blockers = placement.workload, placement.blockers(group)
    taints = [reason.taint for reason in blockers if reason.taint]
    only_taints = len(taints) == len(blockers)
    at = _at(placement, blockers)
    others = placement.selection.passing if placement.stranded else [group]
    return Problem(
        at,
        f"{opening}: {'; '.join(reason.text for reason in blockers[:_MOST_REASONS])}.",
        "If it belongs on those nodes, tolerate their taint:"
        if only_taints
        else _remedy(placement, blockers),
        severity,
        paste=tolerations_for(taints) if only_taints else None,
        related=tuple(_related(placement, group, blockers, others)),
        fix=adding_tolerations(workload, taints) if only_taints and placement.aims else None,
        strands=placement.stranded,
        involves=tuple(other.paths for other in others),
    )


def _at(placement: Placement, blockers: list[Reason]) -> Field:
    """The workload's own field that is not met, else the one that sends it to the closed node."""
    workload = placement.workload
    if placement.pinned:
        return workload.at["nodeName"]
    asked = [
        r.asked for r in blockers if r.asked is not None and not (r.demand and r.demand.added_by)
    ]
    aims = [demand.at for demand in placement.aims if not demand.added_by]
    return next(iter(asked + aims), workload.written("tolerations"))


def _remedy(placement: Placement, blockers: list[Reason]) -> str:
    survey = placement.survey
    demands = [reason.demand for reason in blockers if reason.demand]
    if not demands:
        return sentence(listed(reason.change for reason in blockers))
    demand = demands[0]
    if demand.added_by:
        advice = f"Label the nodes with {demand}, or exempt the pod from what adds it."
    elif near := respelling(demand, survey):
        advice = f"Did you mean {near}?"
    elif values := sorted(survey.label_values.get(demand.key, ())):
        advice = f"Known nodes have {demand.key}={listed(values, 'or')}. Select one, or add a pool."
    else:
        advice = f"Label some nodes with {demand}, or drop the demand."
    rest = listed(reason.change for reason in blockers if not reason.demand)
    return f"A toleration will not help with a label. {advice}" + (f" Then {rest}." if rest else "")


def _related(
    placement: Placement, group: Group, blockers: list[Reason], others: list[Group]
) -> Iterator[Related]:
    for reason in blockers:
        if reason.demand and reason.demand.added_by:
            yield Related(reason.demand.at, f"this adds {reason.demand} to the pod")
        elif reason.asked is not None:
            yield Related(reason.asked, "this is not met either")
        offered = group.pool.at if reason.offered is None else reason.offered
        yield Related(offered, f"{group.pool}: {reason.text}")
        for toleration in placement.tolerations:
            if reason.taint and toleration.key == reason.taint.key:
                yield Related(toleration.at, f"this does not match {reason.taint}")
    yield from (Related(d.at, f"this adds {d} to the pod") for d in placement.aims if d.added_by)
    for other in others[:4]:
        for reason in placement.blockers(other)[:1] if other is not group else ():
            if reason.offered is not None:
                yield Related(reason.offered, f"{other.pool}: {reason.text}")
