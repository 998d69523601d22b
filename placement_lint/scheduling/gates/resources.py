"""Mirrors the NodeResourcesFit plugin."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace

from placement_lint.model.machine import Machine
from placement_lint.model.pod import Pod, Request
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.model.quantity import about, format_milli
from placement_lint.scheduling.cluster_state import ClusterState, Daemons
from placement_lint.scheduling.gates import instance_types
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.machines import machines_for
from placement_lint.scheduling.resources import SLOTS, counted_milli, needs_of

_OF_EVERY_NODE = ("cpu", "memory", "ephemeral-storage", SLOTS)


def free(
    resource: str, pool: Pool, state: ClusterState, machine: Machine | None = None
) -> int | None:
    """What a Node does not list, it has none of. A declared pool may just not say.

    A node in a pool file may also leave out what every kubelet has.
    """
    allocatable = machine.allocatable if machine else pool.allocatable
    if allocatable is None or not (resource in allocatable or _has_none(resource, pool)):
        return None
    used = state.taken(pool)[resource]
    return max(counted_milli(resource, allocatable.get(resource, 0)) - used, 0)


def _has_none(unlisted: str, pool: Pool) -> bool:
    return pool.is_node and (unlisted not in _OF_EVERY_NODE or pool.at.document.kind == "Node")


def room(
    needs: Mapping[str, int], pool: Pool, state: ClusterState, machine: Machine | None = None
) -> float:
    """How many pods with these needs one node can take."""
    return min(
        math.inf if (left := free(resource, pool, state, machine)) is None else left // need
        for resource, need in needs.items()
    )


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    needs = needs_of(pod.requests)
    requested = {resource: need for resource, need in needs.items() if resource != SLOTS}

    def reasons(pool: Pool) -> Iterator[Reason]:
        if passed := [one for one in pool.limits if requested.get(one.resource, 0) > one.milli]:
            yield from (_above_limit(pod, limit) for limit in passed)
        elif pool.machines:
            found = list(instance_types.room_reasons(pod, requested, pool))
            is_closed = any(reason.closed for reason in found)
            yield from found if is_closed else _crowded_out(pod, pool, state) or found
        else:
            frees = {resource: free(resource, pool, state) for resource in needs}
            for resource, left in frees.items():
                if left is not None and needs[resource] > left:
                    reason = _shortage(pod, pool, resource, needs[resource], left)
                    yield _beside(reason, resource, state.daemons.get(pool, ()))
            if any(frees[resource] is None for resource in requested):
                yield Reason("its capacity is not known")
                return
        if "resources" in pod.unknown:
            yield Reason("the pod's requests are not all known")

    return reasons


def _above_limit(pod: Pod, limit: Request) -> Reason:
    request = next(request for request in pod.requests if request.resource == limit.resource)
    return Reason(
        f"the pod requests {format_milli(request.milli)} of {limit.resource} and the whole pool "
        f"is limited to {format_milli(limit.milli)}",
        f"Insufficient {limit.resource}",
        f"raise the pool's limit on {limit.resource}",
        request.at,
        limit.at,
        gap=1 - limit.milli / request.milli,
    )


def _shortage(pod: Pod, pool: Pool, resource: str, need: int, left: int) -> Reason:
    status = pool.at.document.top["status"]
    offered = status["allocatable"][resource] or status["capacity"][resource] or None
    if resource == SLOTS:
        return Reason("it has no free pod slot", "Too many pods", "free a pod slot", None, offered)
    has = f"{format_milli(left)} free" if left else "none free"
    return Reason(
        f"the pod requests {format_milli(need)} of {resource} and it has {has}",
        f"Insufficient {resource}",
        f"request at most {format_milli(left)} of {resource}" if left else f"add {resource}",
        next(request.at for request in pod.requests if request.resource == resource),
        offered,
        gap=1 - left / need,
    )


def _crowded_out(pod: Pod, pool: Pool, state: ClusterState) -> list[Reason]:
    """Where some instance type holds the pod alone, and none beside the DaemonSets."""
    daemons, needs = state.daemons.get(pool, ()), needs_of(pod.requests)
    machines = machines_for(pod, pool) if daemons else ()
    if not machines or any(room(needs, pool, state, machine) for machine in machines):
        return []

    def gaps(machine: Machine) -> dict[str, float]:
        frees = ((r, free(r, pool, state, machine)) for r in needs)
        return {r: 1 - left / needs[r] for r, left in frees if left is not None and left < needs[r]}

    best = min(machines, key=lambda machine: sum(gaps(machine).values()))
    reasons = []
    for resource in gaps(best):
        left = free(resource, pool, state, best) or 0
        reason = _shortage(pod, pool, resource, needs[resource], left)
        if resource != SLOTS:
            asked, has = format_milli(needs[resource]), about(resource, left, down=True)
            text = f"the pod requests {asked} of {resource} and its {best.name} leaves about {has}"
            change = f"request at most {has} of {resource}, or give {pool.name} a larger type"
            reason = replace(reason, text=text, change=change)
        at = pool.machines.at if pool.machines else None
        reasons.append(_beside(replace(reason, offered=at, estimated=True), resource, daemons))
    return reasons


def _beside(reason: Reason, resource: str, daemons: Daemons) -> Reason:
    takers = tuple(one for one in daemons if resource in needs_of(one.pod.requests))
    names = listed((str(one.workload) for one in takers), limit=2)
    return (
        replace(reason, text=f"{reason.text} beside {names}", daemons=takers) if takers else reason
    )


def _reads(pod: Pod) -> Hashable:
    """Its demands on labels choose among a pool's instance types."""
    return pod.requests, pod.unknown, pod.node_selector, pod.node_terms


GATE = Gate("resources", _reads, _prepare)
