"""What a whole pool has room for, and the workloads that have nowhere else to go."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from placement_lint.model.machine import Machine
from placement_lint.model.pool import Pool
from placement_lint.model.record import record
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.companions import grouped
from placement_lint.scheduling.gates.resources import free
from placement_lint.scheduling.machines import most_in_pool, within_limits
from placement_lint.scheduling.placement import Placement, Survey
from placement_lint.scheduling.resources import needs_of


@record
class Overcommitment:
    """The workloads that can run only on `pools` ask for more of a resource than those have."""

    pools: tuple[Pool, ...]
    resource: str
    room: int
    shares: tuple[tuple[Placement, int], ...]
    """The largest first."""

    @property
    def requested(self) -> int:
        return sum(share for _, share in self.shares)


def _per_node(
    resource: str, pool: Pool, state: ClusterState, types: tuple[Machine, ...]
) -> dict[Machine | None, float]:
    machines: Iterable[Machine | None] = types if pool.machines else (None,)
    frees = {machine: free(resource, pool, state, machine) for machine in machines}
    return {machine: math.inf if amount is None else amount for machine, amount in frees.items()}


def largest(resource: str, pool: Pool, state: ClusterState) -> float:
    """Infinite when it is unlimited or unknown."""
    caps = (limit.milli for limit in pool.limits if limit.resource == resource)
    types = within_limits(pool.machines.types, pool) if pool.machines else ()
    return min([most_in_pool(pool, _per_node(resource, pool, state, types)), *caps])


def smallest(resource: str, pool: Pool, state: ClusterState) -> float:
    nodes = 1 if pool.is_node else pool.min_size
    types = pool.machines.types if pool.machines else ()
    return nodes and nodes * min(_per_node(resource, pool, state, types).values(), default=0)


def tenants(survey: Survey) -> list[Placement]:
    """The workloads that the scheduler has yet to place. Pods that run have their room already."""
    return [
        one
        for one in survey.placements
        if not (one.workload.agent or one.pinned or one.foreign)
        and not (one.workload.finished or one.workload.disabled)
        and not survey.index.running_pods(one.workload)
        and one.usable
    ]


def requested(placement: Placement, at_most: bool = False) -> Counter[str]:
    """What its pods ask for together: at the fewest, or at its autoscaler's maximum."""
    workload = placement.workload
    if workload.long_running is False or not (workload.whole or workload.replicas_at):
        return Counter()
    pods = (at_most and placement.scale.most) or placement.index.fewest_pods(workload)
    pods = placement.creation.most_made(workload, pods)
    return Counter({name: need * pods for name, need in needs_of(placement.pod.requests).items()})


def distinct(sizes: Mapping[Placement, int]) -> list[tuple[Placement, int]]:
    """Of each workload's variants the smallest, with its size; the largest workload first."""
    variants = grouped(sizes, lambda one: one.workload.key).values()
    sized = ((one, sizes[one]) for one in (min(alike, key=sizes.__getitem__) for alike in variants))
    return sorted(sized, key=lambda pair: (-pair[1], pair[0].workload.key))


def overcommitments(
    survey: Survey, placements: Sequence[Placement], at_most: bool = False
) -> Iterator[Overcommitment]:
    """For the sets of pools that some workload is confined to, the smallest sets first."""
    asked = {one: amounts for one in placements if (amounts := requested(one, at_most))}
    by_groups: dict[tuple[object, ...], list[Placement]] = {}
    for one in asked:
        by_groups.setdefault(tuple(one.usable), []).append(one)
    confined: dict[frozenset[Pool], list[Placement]] = {}
    for alike in by_groups.values():
        pools = frozenset(pool for group in alike[0].usable for pool in group.members)
        confined.setdefault(pools, []).extend(alike)
    sums = {pools: sum(map(asked.__getitem__, some), Counter()) for pools, some in confined.items()}
    state, overfull = survey.index.scheduler.state, list[frozenset[Pool]]()
    rooms: dict[tuple[str, Pool], float] = {}
    for pools in sorted(confined, key=len):
        inside = [other for other in confined if other <= pools]
        if any(other in overfull for other in inside):
            continue
        for resource, most in sorted(sum(map(sums.__getitem__, inside), Counter()).items()):
            for pool in (pool for pool in pools if (resource, pool) not in rooms):
                rooms[resource, pool] = largest(resource, pool, state)
            if most <= (room := sum(rooms[resource, pool] for pool in pools)):
                continue
            members = (one for other in inside for one in confined[other] if asked[one][resource])
            shares = distinct({one: asked[one][resource] for one in members})
            ordered = tuple(sorted(pools, key=state.numbers.__getitem__))
            found = Overcommitment(ordered, resource, int(room), tuple(shares))
            if found.requested > room:
                overfull.append(pools)
                yield found
                break
