"""Provisional: words for messages, and changes that would open a node or steer a pod to one."""

from collections.abc import Iterable

from placement_lint.model.document import Field
from placement_lint.model.edit import Append, Fix
from placement_lint.model.finding import Problem
from placement_lint.model.pod import Requirement
from placement_lint.model.policies import title_of
from placement_lint.model.pool import HOSTNAME, Pool, Taint
from placement_lint.model.prose import counted, listed, near_spelling, quoted, sentence
from placement_lint.model.quantity import format_milli
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Workload
from placement_lint.scheduling.cluster_state import Group
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.replicas import describe
from placement_lint.scheduling.validation.review import respelled


def _toleration(taint: Taint) -> dict[str, Plain]:
    """The narrowest toleration of a taint, as a person would write it."""
    if taint.value:
        return {"key": taint.key, "operator": "Equal", "value": taint.value, "effect": taint.effect}
    return {"key": taint.key, "operator": "Exists", "effect": taint.effect}


def tolerations_for(taints: Iterable[Taint]) -> Plain:
    return {"tolerations": [_toleration(taint) for taint in dict.fromkeys(taints)]}


def adding_tolerations(workload: Workload, taints: Iterable[Taint]) -> Fix | None:
    """None for a fragment with no such list, since its chart or operator may not read one."""
    written = workload.written("tolerations")
    if not workload.whole and written.node is None:
        return None
    return Fix(tuple(Append(written, _toleration(taint)) for taint in dict.fromkeys(taints)))


def selector_for(pools: list[Pool], taint: Taint, index: ClusterIndex) -> dict[str, Plain] | None:
    """One label that these pools all have and no other has; one like the taint, if there is."""
    candidates = [
        (key, value)
        for key, label in pools[0].labels.items()
        if (value := label.value) is not None
        and key != HOSTNAME
        and set(index.label_values[key][value]) == set(pools)
    ]

    def oddness(label: tuple[str, str]) -> tuple[bool, bool, bool, str]:
        key, value = label
        return key != taint.key, value != taint.value, "/" in key, key

    return dict([min(candidates, key=oddness)]) if candidates else None


def _respelling(demand: Requirement, index: ClusterIndex) -> str | None:
    """The known label that a demand most plausibly misspells."""
    known = index.label_values
    wanted = demand.values[0] if demand.operator == "In" else None
    if demand.key not in known:
        # A long prefix in common makes `gke-spot` no misspelling of `gke-nodepool`.
        name = demand.key.rpartition("/")[2]
        alike = [
            k
            for k in known
            if (own := k.rpartition("/")[2]) == name or near_spelling(name, [own], 0.7)
        ]
        key = near_spelling(demand.key, alike, 0.85)
        return key and (f"{key}={wanted}" if wanted in known[key] else key)
    if wanted is None or wanted in known[demand.key]:
        return None
    value = near_spelling(wanted, known[demand.key], 0.7)
    return None if value is None else f"{demand.key}={value}"


def closed_out(placement: Placement, group: Group | None, message: str) -> Problem:
    """A problem at the field to edit, with the change that would open the group, if one is left."""
    blockers = placement.blockers(group) if group else []
    at = _at(placement, blockers)
    taints = [reason.taint for reason in blockers if reason.taint]
    if group is None or not blockers:
        return Problem(at, message, "Keep a pool for it, or move it to another one first.")
    if len(taints) < len(blockers):
        return Problem(at, message, _remedy(placement, blockers))
    remedy = "Keep a pool open to it or, if it belongs on those nodes, tolerate their taint:"
    fix = None
    if placement.asks_for(group):
        remedy = "If it belongs on those nodes, tolerate their taint:"
        fix = adding_tolerations(placement.workload, taints)
    return Problem(at, message, remedy, paste=tolerations_for(taints), fix=fix)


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
    index = placement.index
    demands = [reason.demand for reason in blockers if reason.demand]
    if not demands:
        return sentence(listed(reason.change for reason in blockers))
    demand = demands[0]
    if demand.added_by:
        advice = f"Label the nodes with {demand}, or exempt the pod from what adds it."
    elif near := _respelling(demand, index):
        advice = f"Did you mean {near}?"
    elif values := sorted(index.label_values.get(demand.key, ())):
        advice = f"Known nodes have {demand.key}={listed(values, 'or')}. Select one, or add a pool."
    else:
        advice = f"Label some nodes with {demand}, or drop the demand."
    rest = listed(reason.change for reason in blockers if not reason.demand)
    return f"A toleration will not help with a label. {advice}" + (f" Then {rest}." if rest else "")
