"""The instance types of a pool that can serve a pod. One must pass labels and resources at once."""

import math
from collections.abc import Hashable, Mapping
from functools import lru_cache

from placement_lint.model.machine import Machine, Machines
from placement_lint.model.pod import Pod, Request, Selector
from placement_lint.model.pool import Pool
from placement_lint.scheduling.labels import Verdict, by_key, meets, offers

_UNLISTED = Machine("a type that is in no table", {})
# Karpenter's default VM_MEMORY_OVERHEAD_PERCENT, which it takes off before it counts a machine.
KARPENTER_MEMORY_SHARE = 0.925


@lru_cache(maxsize=4096)
def meeting(machines: Machines, demands: Selector) -> tuple[Machine, ...]:
    """The types that meet these demands on their labels, or that may."""
    types = machines.types
    for key, asked in by_key(demands).items():
        values = {machine.labels.get(key) for machine in types}
        good = {value for value in values if all(meets(demand, value) for demand in asked)}
        types = tuple(
            machine
            for machine in types
            if machine.labels.get(key) in good or not (machine.known or key in machine.labels)
        )
    is_unlisted = any(
        demand.operator == "In" and not names.issuperset(demand.values)
        for demand in demands
        if (names := machines.names.get(demand.key))
    )
    return (*types, _UNLISTED) if is_unlisted else types


def selected_machines(pod: Pod, pool: Pool) -> tuple[Machine, ...]:
    """The types that pass the pod's nodeSelector and any one of its affinity terms."""
    machines = pool.machines
    if machines is None or not (pod.node_selector or pod.node_terms):
        return machines.types if machines else ()
    found: list[tuple[Machine, ...]] = []
    for labels in [term.labels for term in pod.node_terms] or [()]:
        demands = pod.node_selector + labels
        if all(
            offers(pool.label(key), asked) is not Verdict.CLOSED
            for key, asked in by_key(demands).items()
        ):
            found.append(meeting(machines, tuple(d for d in demands if d.key in machines.keys)))
    if len(found) < 2:
        return found[0] if found else ()
    passing = {machine for types in found for machine in types}
    return tuple(machine for machine in (*machines.types, _UNLISTED) if machine in passing)


def machines_for(pod: Pod, pool: Pool) -> tuple[Machine, ...]:
    """The selected types that the pool's limits allow and no other outdoes, largest first."""
    return within_limits(selected_machines(pod, pool), pool)


@lru_cache(maxsize=4096)
def within_limits(types: tuple[Machine, ...], pool: Pool) -> tuple[Machine, ...]:
    """Those that the pool's limits allow and no other outdoes."""
    counts_memory = any(limit.resource == "memory" for limit in pool.limits)
    return tuple(one for one in roomiest(types, counts_memory) if not exceeded_limit(pool, one))


@lru_cache(maxsize=4096)
def roomiest(types: tuple[Machine, ...], counts_memory: bool = False) -> tuple[Machine, ...]:
    """Of types that come largest first, all but those that can hold nothing that another cannot.

    An open Karpenter pool has a thousand types. Most have a twin with as many cores and devices,
    which counts the same towards a limit, and has as much room.
    """
    kept: list[Machine] = []
    twins: dict[Hashable, list[Mapping[str, int]]] = {}
    for machine in types:
        shape = tuple(
            one for one in machine.capacity.items() if counts_memory or one[0] != "memory"
        )
        room, rivals = machine.allocatable, twins.setdefault(shape, [])
        if not any(all(other[name] >= room[name] for name in room) for other in rivals):
            rivals.append(room)
            kept.append(machine)
    return tuple(kept)


def most_nodes(pool: Pool, machine: Machine) -> float:
    """How many nodes of this type the pool can have."""
    caps = [limit.milli // share for limit in pool.limits if (share := _share(machine, limit))]
    return min([math.inf if pool.max_size is None else pool.max_size, *caps])


def exceeded_limit(pool: Pool, machine: Machine) -> Request | None:
    """The limit that one such node would pass. Mirrors Karpenter's `filterByRemainingResources`."""
    return next((limit for limit in pool.limits if _share(machine, limit) > limit.milli), None)


def most_in_pool(pool: Pool, per_node: Mapping[Machine | None, float]) -> float:
    """At most how much of something a whole pool holds, given what a node of each type holds.

    With one type the bound is exact. A mix may use up a limit where no one type divides it.
    """
    amounts = {
        machine: amount
        for machine, amount in per_node.items()
        if amount and not (machine and exceeded_limit(pool, machine))
    }
    size = 1 if pool.is_node else math.inf if pool.max_size is None else pool.max_size
    if not (amounts and size):
        return 0

    def under(limit: Request, machine: Machine | None) -> float:
        share = _share(machine, limit) if machine else 0
        nodes = limit.milli / share if share else math.inf
        return (nodes // 1 if len(amounts) == 1 and share else nodes) * amounts[machine]

    bounds = [max(under(limit, machine) for machine in amounts) for limit in pool.limits]
    most = min([size * max(amounts.values()), *bounds])
    return most if math.isinf(most) else math.floor(round(most, 6))


def _share(machine: Machine, limit: Request) -> int:
    """What one node counts towards a limit."""
    amount = machine.capacity.get(limit.resource, 0)
    return int(amount * KARPENTER_MEMORY_SHARE) if limit.resource == "memory" else amount
