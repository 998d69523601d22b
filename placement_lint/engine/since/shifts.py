"""Follows each workload and each pool from the earlier state to today's."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.engine.since.pairing import Naming, deployers, predecessors
from placement_lint.extract.pools.node import managing_pool
from placement_lint.model.cluster import Cluster
from placement_lint.model.pool import Pool
from placement_lint.rule_api import Placement
from placement_lint.scheduling.scene import Group


class Fate(NamedTuple):
    """A pool that a workload could use, and the group that it is in today, if it is still there."""

    pool: Pool
    group: Group | None


@dataclass(frozen=True, slots=True, eq=False)
class Shift:
    """One workload on both sides. `usable` is where it may run today."""

    before: Placement
    after: Placement
    usable: list[Group]
    fates: tuple[Fate, ...]

    @property
    def strands(self) -> bool:
        return bool(self.fates) and not self.usable

    @property
    def losses(self) -> list[Fate]:
        usable = set(self.usable)
        return [fate for fate in self.fates if fate.group not in usable]


class Shifts:
    """`of` lacks the workloads that are new, and those whose pools can no longer be told."""

    def __init__(self, before: Analysis, after: Analysis, today: Naming) -> None:
        self.former = predecessors(_placements(before, today), _placements(after, str))
        old_pools, new_pools = dict(_pools(before, today)), dict(_pools(after, str))
        self._former_pools = predecessors(old_pools.items(), new_pools.items())
        self._later_pools = {old: new for new, old in self._former_pools.items()}
        self._fates = cache(self._follow)
        self._is_dissolved = cache(self._dissolved)

        unread = after.unread - set(map(today, before.unread))
        excluded = after.run.config.matcher(after.run.config.exclude)
        self._hiding = {
            pool: path
            for pool in old_pools.keys() - self._later_pools.keys()
            for path in (*deployers(pool.at.document, today), today(path_of(pool)))
            if path in unread or excluded(path)
        }
        shifts = (self._shift(old, new) for new, old in self.former.items())
        self.of = {shift.after: shift for shift in shifts if shift}

    @property
    def hiding_files(self) -> set[str]:
        """Files whose pools were known, and that are still there but are not read now."""
        return set(self._hiding.values())

    def _shift(self, before: Placement, after: Placement) -> Shift | None:
        if any(side.foreign or side.workload.finished for side in (before, after)):
            return None
        dissolved = self._is_dissolved(before.cluster, after.cluster)
        groups = () if dissolved else after.groups
        fates = self._fates(tuple(before.usable), groups)
        if not (groups or dissolved) or any(fate.pool in self._hiding for fate in fates):
            return None
        return Shift(before, after, [] if dissolved else after.usable, fates)

    def _dissolved(self, before: Cluster, after: Cluster) -> bool:
        """Whether a cluster's last pool is gone. Its workloads may now seem to be another's."""
        return (
            bool(before.pools)
            and not any(pool in self._later_pools for pool in before.pools)
            and all(pool in self._former_pools for pool in after.pools)
        )

    def _follow(self, usable: tuple[Group, ...], groups: tuple[Group, ...]) -> tuple[Fate, ...]:
        """Of nodes that were alike and still are, one stands for all."""
        group_of: dict[Pool | None, Group] = {p: group for group in groups for p in group.members}
        fates: dict[tuple[Group, Group | None], Fate] = {}
        for old in usable:
            for pool in old.members:
                new = group_of.get(self._later_pools.get(pool))
                fates.setdefault((old, new), Fate(pool, new))
        return tuple(fates.values())


def path_of(pool: Pool) -> str:
    return source_of(pool.at).field.span.path


def _placements(analysis: Analysis, today: Naming) -> Iterator[tuple[Placement, list[Hashable]]]:
    for placement in analysis.placements:
        workload, cluster = placement.workload, placement.cluster.name
        document = workload.document.outermost
        # A fragment's name starts with its file, which may have been renamed.
        route = "" if workload.whole else workload.name.removeprefix(document.home)
        name = (document.kind, document.name, route, workload.whole and workload.name)
        full_name, files = (name, placement.pod.namespace), deployers(document, today)
        marks: list[Hashable] = [(full_name, files, cluster), (full_name, files), (name, files)]
        yield placement, [*marks, (full_name, cluster), full_name]


def _pools(analysis: Analysis, today: Naming) -> Iterator[tuple[Pool, list[Hashable]]]:
    for pool in dict.fromkeys(pool for cluster in analysis.clusters for pool in cluster.pools):
        name = (str(pool), pool.cluster)
        family = managing_pool(pool) if pool.managed else None
        yield pool, [(name, deployers(pool.at.document, today)), name, str(pool), family]
