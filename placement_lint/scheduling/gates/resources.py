"""Mirrors the NodeResourcesFit plugin."""

import math
from collections.abc import Hashable, Iterable, Iterator

from placement_lint.model.pod import Pod, Request
from placement_lint.model.pool import Pool
from placement_lint.model.quantity import format_milli
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates import instance_types
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.resources import counted_milli

_SLOTS = "pods"
_OF_EVERY_NODE = ("cpu", "memory", "ephemeral-storage", _SLOTS)


def _needs(requests: Iterable[Request]) -> dict[str, int]:
    """A request of zero always fits, even on a node that is overcommitted."""
    needs = {r.resource: counted_milli(r.resource, r.milli) for r in requests if r.milli}
    return {_SLOTS: 1000, **needs}


def _free(resource: str, pool: Pool, state: ClusterState) -> int | None:
    """What a Node does not list, it has none of. A declared pool may just not say.

    A node in a pool file may also leave out what every kubelet has.
    """
    lists_it = pool.is_node and (resource not in _OF_EVERY_NODE or pool.at.document.kind == "Node")
    if pool.allocatable is None or not (lists_it or resource in pool.allocatable):
        return None
    used = sum(_needs(resident.requests).get(resource, 0) for resident in state.occupants(pool))
    return max(counted_milli(resource, pool.allocatable.get(resource, 0)) - used, 0)


def room(requests: Iterable[Request], pool: Pool, state: ClusterState) -> float:
    """How many pods with these requests one node can take."""
    return min(
        math.inf if (free := _free(resource, pool, state)) is None else free // need
        for resource, need in _needs(requests).items()
    )


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    needs = _needs(pod.requests)
    requested = {resource: need for resource, need in needs.items() if resource != _SLOTS}

    def reasons(pool: Pool) -> Iterator[Reason]:
        if passed := [one for one in pool.limits if requested.get(one.resource, 0) > one.milli]:
            yield from (_above_limit(pod, limit) for limit in passed)
        elif pool.machines:
            yield from instance_types.room_reasons(pod, requested, pool)
        else:
            frees = {resource: _free(resource, pool, state) for resource in needs}
            for resource, free in frees.items():
                if free is not None and needs[resource] > free:
                    yield _shortage(pod, pool, resource, needs[resource], free)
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


def _shortage(pod: Pod, pool: Pool, resource: str, need: int, free: int) -> Reason:
    status = pool.at.document.top["status"]
    offered = status["allocatable"][resource] or status["capacity"][resource] or None
    if resource == _SLOTS:
        return Reason("it has no free pod slot", "Too many pods", "free a pod slot", None, offered)
    has = f"{format_milli(free)} free" if free else "none free"
    return Reason(
        f"the pod requests {format_milli(need)} of {resource} and it has {has}",
        f"Insufficient {resource}",
        f"request at most {format_milli(free)} of {resource}" if free else f"add {resource}",
        next(request.at for request in pod.requests if request.resource == resource),
        offered,
        gap=1 - free / need,
    )


def _reads(pod: Pod) -> Hashable:
    """Its demands on labels choose among a pool's instance types."""
    return pod.requests, pod.unknown, pod.node_selector, pod.node_terms


GATE = Gate("resources", _reads, _prepare)
