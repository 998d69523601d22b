"""`explain --pool`: who may land on a pool, who can land nowhere else, and how full it would be."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from placement_lint.engine.findings import location_of, source_of
from placement_lint.inventory.pool_file.condense import family
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import PoolExplanation, PoolRoom, Tenant
from placement_lint.model.finding import Location
from placement_lint.model.origins import rendering_of
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed, near_spelling
from placement_lint.rule_api import Placement, Survey
from placement_lint.scheduling import room
from placement_lint.scheduling.resources import SLOTS, needs_of

Family = tuple[str, tuple[Pool, ...]]
"""A pool's name, and its declaration or its `Node` objects."""


def families(survey: Survey) -> list[Family]:
    nodes: dict[str, list[Pool]] = {}
    for node in (pool for pool in survey.cluster.pools if pool.is_node):
        nodes.setdefault(family(node), []).append(node)
    # A pool file has an entry for each variant of a pool, under one name.
    declared: dict[tuple[str, object], list[Pool]] = {}
    for pool in (pool for pool in survey.cluster.pools if not pool.is_node):
        declared.setdefault((pool.name, pool.at.node), []).append(pool)
    return [
        *((name, tuple(pools)) for (name, _), pools in declared.items()),
        *((name, tuple(pools)) for name, pools in nodes.items()),
    ]


def named(surveys: Sequence[Survey], name: str) -> list[tuple[Survey, Family]]:
    """A pool or a node so called; failing that, the nodes with such a label or value."""
    every = [(survey, one) for survey in surveys for one in families(survey)]
    if chosen := [(survey, one) for survey, one in every if one[0] == name]:
        return chosen
    key, _, value = name.rpartition("=")

    def is_meant(pool: Pool) -> bool:
        labels = [pool.labels[key]] if key in pool.labels else [] if key else pool.labels.values()
        return pool.name == name or any(label.value == value for label in labels)

    meant = ((survey, tuple(filter(is_meant, survey.cluster.pools))) for survey in surveys)
    if chosen := [(survey, (name, pools)) for survey, pools in meant if pools]:
        return chosen
    names = sorted({one[0] for _, one in every})
    near = near_spelling(name, names, 0.6)
    known = f"there are {listed(names, limit=8)}" if names else "no nodes are known"
    raise PlacementLintError(
        f"no pool is named {name!r}; " + (f"did you mean {near!r}?" if near else known)
    )


def every_pool(surveys: Iterable[Survey]) -> Iterator[PoolExplanation]:
    """With their dependants alone, since all the rest would be workloads times pools."""
    for survey in surveys:
        every = families(survey)
        numbers = {pool: number for number, (_, pools) in enumerate(every) for pool in pools}
        dependants: list[list[Placement]] = [[] for _ in every]
        homes: dict[object, set[int]] = {}
        for one in room.tenants(survey):
            for group in (group for group in one.usable if group not in homes):
                homes[group] = {numbers[pool] for pool in group.members}
            if len(own := set().union(*map(homes.__getitem__, one.usable))) == 1:
                dependants[own.pop()].append(one)
        yield from (_explain(survey, *pair) for pair in zip(every, dependants, strict=True))


def landing_on(survey: Survey, pools: Iterable[Pool]) -> list[Placement]:
    members = set(pools)
    return [
        one
        for one in survey.placements
        if not one.workload.finished
        and any(not members.isdisjoint(group.members) for group in one.usable)
    ]


def one_pool(survey: Survey, chosen: Family) -> PoolExplanation:
    members, landing = set(chosen[1]), landing_on(survey, chosen[1])
    tenants = set(room.tenants(survey))
    dependants = [
        one
        for one in landing
        if one in tenants and all(members.issuperset(group.members) for group in one.usable)
    ]
    tenants = set(dependants)
    return _explain(survey, chosen, dependants, [one for one in landing if one not in tenants])


def _explain(
    survey: Survey, chosen: Family, dependants: list[Placement], rest: Sequence[Placement] = ()
) -> PoolExplanation:
    name, pools = chosen
    first, state = pools[0], survey.index.scheduler.state
    asked = {one: room.requested(one) for one in dependants}
    resources = {"cpu", "memory", *(r for one in dependants for r in needs_of(one.pod.requests))}
    sizes = [1 if pool.is_node else pool.max_size for pool in pools]

    def room_for(resource: str) -> PoolRoom:
        shares = room.distinct({one: asked[one][resource] for one in dependants})
        least = sum(room.smallest(resource, pool, state) for pool in pools)
        most = sum(room.largest(resource, pool, state) for pool in pools)
        return PoolRoom(resource, sum(share for _, share in shares), _known(least), _known(most))

    rooms = [room_for(resource) for resource in sorted(resources, key=lambda r: (r == SLOTS, r))]

    def weight(one: Placement) -> tuple[float, str]:
        shares = (asked[one][r.resource] / r.requested for r in rooms if r.requested)
        return -sum(shares), str(one.workload)

    return PoolExplanation(
        name,
        "pool of nodes" if first.is_node else first.kind,
        survey.cluster.name,
        Location(*source_of(first.at).field.head),
        sum(1 if pool.is_node else pool.min_size for pool in pools),
        None if None in sizes else sum(size or 0 for size in sizes),
        tuple(map(_tenant, sorted(dependants, key=weight))),
        _tenants(one for one in rest if not one.workload.agent),
        _tenants(one for one in rest if one.workload.agent),
        tuple(rooms),
        any(pool.machines for pool in pools),
        members=tuple(state.numbers[pool] for pool in pools),
        labels=_shared(pools, _labels),
        taints=_shared(pools, lambda pool: map(str, pool.taints)),
    )


def _known(amount: float) -> int | None:
    return None if math.isinf(amount) else int(amount)


def _labels(pool: Pool) -> Iterator[str]:
    for key, label in pool.labels.items():
        if label.values:
            yield f"{key}={listed(label.values, 'or', limit=6)}"
        yield from map(str, label.limits if label.values is None else ())


def _shared(pools: Sequence[Pool], texts: Callable[[Pool], Iterable[str]]) -> tuple[str, ...]:
    seen = Counter(text for pool in pools for text in set(texts(pool)))
    return tuple(sorted(text for text, times in seen.items() if times == len(pools)))


def _tenants(placements: Iterable[Placement]) -> tuple[Tenant, ...]:
    return tuple(sorted(map(_tenant, placements), key=lambda one: (one.workload, one.rendering)))


def _tenant(placement: Placement) -> Tenant:
    workload = placement.workload
    return Tenant(
        str(workload),
        location_of(placement),
        rendering_of(workload.document),
        placement.scale.least if workload.whole or workload.replicas_at else None,
        {request.resource: request.milli for request in placement.pod.requests if request.milli},
    )
