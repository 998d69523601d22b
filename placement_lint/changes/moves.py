"""The placement diff: each workload's pools and placed replicas, before and after."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from placement_lint.changes.before_after import WorkloadChange
from placement_lint.engine.findings import location_of, source_of
from placement_lint.inventory.pool_file.condense import family
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Location
from placement_lint.model.pool import Pool
from placement_lint.model.result import Move
from placement_lint.rule_api import Placement
from placement_lint.scheduling import replicas
from placement_lint.scheduling.cluster_state import Group
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.tolerance import evictions

_MOST_NAMED_NODES = 50


def moves(changes: Iterable[WorkloadChange]) -> list[Move]:
    names = _Names()
    found = dict.fromkeys(filter(None, (_move(change, names) for change in changes)))
    return sorted(found, key=lambda m: (m.cluster, m.workload, m.rendering, m.location.span))


class _Names:
    """A managed pool's nodes go by its name, since theirs change; a crowd of others by role."""

    def __init__(self) -> None:
        self._is_crowd = cache(_is_crowd)
        self._listed = cache(_listed)

    def pools(
        self, change: WorkloadChange, side: Placement, usable: list[Group]
    ) -> tuple[str, ...]:
        doubtful = (g for g in usable if side.selection.verdicts[g] is Verdict.UNKNOWN)
        return self._listed(tuple(usable), frozenset(doubtful), self.by_role(change))

    def by_role(self, change: WorkloadChange) -> bool:
        crowded = self._is_crowd(change.before.cluster) or self._is_crowd(change.after.cluster)
        return crowded and not change.after.pinned


def _is_crowd(cluster: Cluster) -> bool:
    return sum(pool.is_node and not pool.managed for pool in cluster.pools) > _MOST_NAMED_NODES


def _name(pool: Pool, by_role: bool) -> str:
    return family(pool) if pool.is_node and (pool.managed or by_role) else pool.name


def _listed(
    groups: tuple[Group, ...], doubtful: frozenset[Group], by_role: bool
) -> tuple[str, ...]:
    certain, crowds, names = set[str](), Counter[str](), set[str]()
    for group in groups:
        for pool in group.members:
            names.add(name := _name(pool, by_role))
            certain.update(() if group in doubtful else (name,))
            crowds[name] += by_role and pool.is_node and not pool.managed
    return tuple(
        name + (f" ({crowds[name]:,})" if crowds[name] else "") + ("" if name in certain else "?")
        for name in sorted(names)
    )


def _move(change: WorkloadChange, names: _Names) -> Move | None:
    before, after = change.before, change.after
    pools = names.pools(change, before, change.had), names.pools(change, after, change.has)
    (_, placed_before), (wanted, placed) = replicas.counts(before), replicas.counts(after)
    if change.had != before.usable:  # The count would take in another cluster's pools.
        placed_before = None
    if change.has != after.usable:
        placed = None
    if change.strands and placed_before is not None:
        placed = 0
    recounted = None not in (placed_before, placed) and placed_before != placed
    ends = dict(_evictions(change, names.by_role(change)))
    if pools[0] == pools[1] and not recounted and not ends:
        return None
    origin = after.workload.document.outermost.origin
    return Move(
        str(after.workload),
        location_of(after),
        after.cluster.name,
        origin.label if origin else "",
        *pools,
        placed_before,
        placed,
        wanted,
        tuple(ends),
        tuple(dict.fromkeys(ends.values())),
    )


def _evictions(change: WorkloadChange, by_role: bool) -> Iterator[tuple[str, Location]]:
    for pool, group in change.pools:
        for seconds, taint, _ in evictions(change.after.pod, group.pool) if group else ():
            if taint not in pool.taints:
                when = f" after {seconds} s" if seconds else ""
                cause = Location(*source_of(taint.at).field.head)
                yield f"evicted from {_name(pool, by_role)}{when} by {taint}", cause
