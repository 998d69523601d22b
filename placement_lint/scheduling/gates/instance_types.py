"""What the resources and labels gates say of a pool that is a choice of instance types."""

from collections.abc import Iterator, Mapping

from placement_lint.model.machine import Machine, Machines
from placement_lint.model.pod import Pod, Selector
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.model.quantity import about, format_milli
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.machines import (
    exceeded_limit,
    meeting,
    roomiest,
    selected_machines,
    within_limits,
)


def label_reasons(
    demands: Selector, machines: Machines, promised: bool, event: str
) -> Iterator[Reason]:
    """One type must meet all the demands that a type settles.

    A type that a pool does not name may not be on offer in its region, so unless the pool's own
    labels have `promised` what is demanded, such a type proves nothing.
    """
    types = meeting(machines, demands)
    if any(machine.known for machine in types) and (promised or not machines.names):
        return
    if types:
        yield Reason(f"whether it offers {listed(map(str, demands))} is not known")
        return
    alone = [demand for demand in demands if not meeting(machines, (demand,))]
    first, wanted = (alone or demands)[0], listed(map(str, alone or demands))
    offered = sorted({v for one in machines.types if (v := one.labels.get(first.key))})
    has = f"none of its instance types has {'that' if alone else 'them all'}"
    if alone and len(machines.types) == 1:
        value = f"{first.key}={offered[0]}" if offered else f"no label {first.key}"
        has = f"its {machines.types[0].name} has {value}"
    yield Reason(
        f"the pod needs {wanted} and {has}",
        event,
        f"allow an instance type with {wanted}, or drop the demand",
        first.at,
        machines.at,
        demand=first,
        estimated=bool(machines.names),
    )


def room_reasons(pod: Pod, needs: Mapping[str, int], pool: Pool) -> Iterator[Reason]:
    """Of the types that the pod selects, one must hold it and be within the pool's limits."""
    selected = selected_machines(pod, pool) or (pool.machines.types if pool.machines else ())
    allowed = within_limits(selected, pool)
    may_fit = False
    for machine in allowed:
        if _holds(machine.allocatable, needs):
            if needs.keys() <= machine.allocatable.keys():
                return
            may_fit = True
    if may_fit:
        yield Reason("its capacity is not known")
    elif selected:
        estimated = any(_holds(machine.capacity, needs) for machine in allowed)
        if pool.limits and any(_holds(one.allocatable, needs) for one in roomiest(selected)):
            smallest = next(one for one in reversed(selected) if _holds(one.allocatable, needs))
            yield _over_limit(pod, pool, smallest, estimated)
        else:
            yield from _shortages(pod, needs, pool, selected, estimated)


def _holds(room: Mapping[str, int], needs: Mapping[str, int]) -> bool:
    return all(need <= room.get(resource, need) for resource, need in needs.items())


def _over_limit(pod: Pod, pool: Pool, machine: Machine, estimated: bool) -> Reason:
    limit = exceeded_limit(pool, machine) or pool.limits[0]
    resource = limit.resource
    return Reason(
        f"the smallest instance type that holds the pod, {machine.name}, is above its limit of "
        f"{format_milli(limit.milli)} {resource}",
        f"Insufficient {resource}",
        f"raise the pool's limit on {resource} to {format_milli(machine.capacity[resource])}",
        next((request.at for request in pod.requests if request.resource == resource), None),
        limit.at,
        estimated=estimated,
    )


def _shortages(
    pod: Pod, needs: Mapping[str, int], pool: Pool, selected: tuple[Machine, ...], estimated: bool
) -> Iterator[Reason]:
    """What the type that comes closest lacks."""

    def lacking(machine: Machine) -> dict[str, float]:
        room = machine.allocatable
        return {r: 1 - room[r] / need for r, need in needs.items() if need > room.get(r, need)}

    best = min(roomiest(selected), key=lambda machine: sum(lacking(machine).values()))
    which = best.name if len(selected) == 1 else f"{best.name}, the closest of {len(selected):,},"
    for resource, gap in lacking(best).items():
        room, capacity = best.allocatable[resource], best.capacity[resource]
        has = f"has {format_milli(capacity) if capacity else 'none'}"
        if needs[resource] <= capacity:
            has = f"leaves pods about {about(resource, room, down=True)}"
        less = (
            f"request at most {about(resource, room, down=True)} of {resource}, or " if room else ""
        )
        yield Reason(
            f"the pod requests {format_milli(needs[resource])} of {resource} and its instance "
            f"type {which} {has}",
            f"Insufficient {resource}",
            f"{less}give {pool.name} an instance type with {'more' if room else resource}",
            next(request.at for request in pod.requests if request.resource == resource),
            pool.machines.at if pool.machines else None,
            gap=gap,
            estimated=estimated,
        )
