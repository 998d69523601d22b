from collections.abc import Iterable, Iterator
from dataclasses import replace

from placement_lint.rule_api import Field, Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import closed_out, what_daemons_take
from placement_lint.rule_api.names import CONTROL_PLANE, OS, ZONE
from placement_lint.rule_api.questions import has_labels
from placement_lint.rule_api.values import Group, Reason

_MOST_REASONS = 5


@rule(
    "no-eligible-node",
    on=Placement,
    supersedes=("unused-toleration", "leftover-taint"),
    needs_nodes=True,
)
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
    if placement.workload.disabled:
        return Severity.NOTE
    if placement.proven:
        return Severity.ERROR
    if placement.cluster.complete:
        said = placement.aims or placement.pinned or placement.workload.whole
        grave = said or _too_large(placement, placement.groups)
        return Severity.WARNING if grave else Severity.NOTE
    if all(pool.one_off for pool in placement.cluster.pools):
        if _selects_tainted_pool(placement, blockers):
            return Severity.WARNING
        return Severity.NOTE if placement.aims else None
    is_meant = not placement.aims or placement.selection.is_open(placement.closest)
    if is_meant and blockers and all(0 < reason.gap < 1 for reason in blockers):
        return Severity.WARNING  # The pool would take it, but for its size.
    if not placement.aims:  # Ordinary nodes are the ones that repositories least often declare.
        is_sure = placement.cluster.listed and placement.workload.complete
        return Severity.WARNING if is_sure and not placement.workload.agent else None
    near_miss = (
        _selects_tainted_pool(placement, blockers)
        or _names_no_pool(placement, blockers)
        or _is_for_another_distribution(placement)
        or (placement.asks_for(placement.closest) and _too_large(placement, [placement.closest]))
    )
    return Severity.WARNING if near_miss else Severity.NOTE


def _too_large(placement: Placement, groups: Iterable[Group]) -> bool:
    """Whether none of them has room, whatever tolerations another layer may add."""
    return all(any(reason.gap for reason in placement.blockers(group)) for group in groups)


def _selects_tainted_pool(placement: Placement, blockers: list[Reason]) -> bool:
    selection, group = placement.selection, placement.closest
    # A label that it may or may not have, such as an instance type, does not undo naming it.
    written = {key for key, label in group.pool.labels.items() if label.at.name == key}
    named = any(demand.key in written for demand in placement.aims)
    # Nor does a zone, which few declarations show.
    named = named or has_labels(group.pool, tuple(d for d in placement.aims if d.key != ZONE))
    return (
        (selection.is_open(group) or (group in selection.passing and named))
        and any(reason.taint for reason in blockers)
        and any(demand.key != ZONE for demand in placement.aims)
    )


def _names_no_pool(placement: Placement, blockers: list[Reason]) -> bool:
    elsewhere = placement.cluster.declared_elsewhere.keys()
    return any(
        placement.index.near_misses.of(demand, placement.workload.agent)
        and elsewhere.isdisjoint(demand.words)
        for reason in blockers
        if (demand := reason.demand)
    )


def _is_for_another_distribution(placement: Placement) -> bool:
    """The control plane's label is `true` on k3s and RKE2, and empty elsewhere."""
    by_value = placement.index.label_values.get(CONTROL_PLANE, {})
    # A kind cluster is for trying out what runs elsewhere.
    offered = {v for v, pools in by_value.items() if any(p.kind != "kind node" for p in pools)}
    demands = (demand for demand in placement.aims if demand.key == CONTROL_PLANE)
    return bool(offered) and any(d.values and offered.isdisjoint(d.values) for d in demands)


def _problem(placement: Placement, group: Group, opening: str, severity: Severity) -> Problem:
    blockers = placement.blockers(group)
    others = placement.selection.passing if placement.stranded else [group]
    message = f"{opening}: {'; '.join(reason.text for reason in blockers[:_MOST_REASONS])}."
    unmet = [reason.demand for reason in blockers if reason.demand]
    words = (word for demand in unmet for word in demand.words)
    gap = next(filter(None, map(placement.cluster.declared_elsewhere.get, words)), None)
    if gap and severity is Severity.NOTE:
        message += f" {gap.path} may declare such nodes, and was not evaluated."
    elif meant := next(filter(None, map(placement.index.near_misses.meant_label, unmet)), ""):
        message += f" Known nodes have {meant}."
    return replace(
        closed_out(placement, group, message),
        severity=severity,
        related=tuple(_related(placement, group, blockers, others)),
        strands=placement.stranded,
        involves=tuple(other.paths for other in others),
        formerly=tuple(_asking(placement)),
    )


def _asking(placement: Placement) -> Iterator[Field]:
    """Each field that the finding may point at, as one pool or another is the closest."""
    pod = placement.pod
    yield placement.workload.written("tolerations")
    for parts in (pod.demands, pod.requests, pod.mounts, pod.spreads, pod.affinity):
        yield from (part.at for part in parts)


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
        yield from what_daemons_take(reason.daemons)
        for toleration in placement.tolerations:
            if reason.taint and (toleration.key == reason.taint.key or _is_patched(toleration.at)):
                yield Related(toleration.at, f"this does not match {reason.taint}")
    yield from (Related(d.at, f"this adds {d} to the pod") for d in placement.aims if d.added_by)
    for other in others[:4]:
        for reason in placement.blockers(other)[:1] if other is not group else ():
            if reason.offered is not None:
                yield Related(reason.offered, f"{other.pool}: {reason.text}")


def _is_patched(item: Field) -> bool:
    """Whether a layer has added or altered this one item of a list."""
    if item.parent is None or item.document.origin is None:
        return False
    return item.trace().field.span.path != item.parent.trace().field.span.path
