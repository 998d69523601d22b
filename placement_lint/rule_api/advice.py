"""Provisional: words for messages, and changes that would open a node or steer a pod to one."""

from collections.abc import Iterable, Iterator

from placement_lint.model.document import Field
from placement_lint.model.edit import Append, Fix
from placement_lint.model.finding import Problem, Related
from placement_lint.model.pod import Requirement
from placement_lint.model.policies import title_of
from placement_lint.model.pool import HOSTNAME, Pool, Taint
from placement_lint.model.prose import (
    counted,
    is_kindred_key,
    is_slip,
    listed,
    near_spelling,
    quoted,
    sentence,
)
from placement_lint.model.quantity import about, format_milli
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Workload
from placement_lint.scheduling.cluster_state import ClusterState, Daemon, Group
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.replicas import at_its_largest, describe
from placement_lint.scheduling.room import Overcommitment
from placement_lint.scheduling.validation.field_checks import respelled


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


def what_sets_room(pools: Iterable[Pool], state: ClusterState) -> Iterator[Related]:
    """The fields that say how many nodes there can be, how large, and what DaemonSets take."""
    daemons: dict[Daemon, None] = {}
    for pool in pools:
        daemons |= dict.fromkeys(state.daemons.get(pool, ()))
        yield from (Related(limit.at, f"this limits {pool}") for limit in pool.limits)
        if pool.size_at and not pool.is_node:
            yield Related(pool.size_at, f"the most nodes of {pool}")
        if pool.machines and pool.machines.at:
            yield Related(pool.machines.at, f"the instance types of {pool}")
    yield from what_daemons_take(daemons)


def what_daemons_take(daemons: Iterable[Daemon]) -> Iterator[Related]:
    for daemon in daemons:
        label = f"{daemon.workload} takes this on each node"
        yield from (Related(request.at, label) for request in daemon.pod.requests)


def overcommitted(found: Overcommitment) -> str:
    """A clause, and a sentence without its full stop."""
    resource, pools = found.resource, found.pools
    where = listed(map(at_its_largest, pools), limit=2)
    largest = [f"{one.workload} ({about(resource, share)})" for one, share in found.shares[:3]]
    estimate = "about " if any(pool.machines for pool in pools) else ""
    return (
        f"the {len(found.shares):,} workloads that can run only on {where} need "
        f"{about(resource, found.requested)} {resource}, and there is room for {estimate}"
        f"{about(resource, found.room)}. The largest are {listed(largest)}"
    )
