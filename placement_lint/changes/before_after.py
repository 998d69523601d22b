"""Follows each workload and each pool from the earlier state to today's."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from placement_lint.changes.pairing import Naming, deployers, predecessors
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.inventory.declarations.node import managing_pool
from placement_lint.model.cluster import Cluster
from placement_lint.model.origins import destination, terraform_target
from placement_lint.model.pool import Pool
from placement_lint.rule_api import Placement
from placement_lint.scheduling.cluster_state import Group


class PoolChange(NamedTuple):
    """A pool that a workload could use, and the group that it is in today, if it is still there."""

    pool: Pool
    group: Group | None


@dataclass(frozen=True, slots=True, eq=False)
class WorkloadChange:
    """One workload on both sides. It `had` some groups to run on, and `has` some today."""

    before: Placement
    after: Placement
    had: list[Group]
    has: list[Group]
    pools: tuple[PoolChange, ...]
    has_only_regrouped_pools: bool
    """It had no pool, and its cluster has none but those that used to count as another's."""

    @property
    def strands(self) -> bool:
        return bool(self.had) and not self.has

    @property
    def losses(self) -> list[PoolChange]:
        usable = set(self.has)
        return [used for used in self.pools if used.group not in usable]


class BeforeAfter:
    """`of` lacks the workloads that are new, and those whose pools can no longer be told."""

    def __init__(self, before: Analysis, after: Analysis, today: Naming) -> None:
        self.former = predecessors(_placements(before, today), _placements(after, str))
        old_pools, new_pools = dict(_pools(before, today)), dict(_pools(after, str))
        self._former_pools = predecessors(old_pools.items(), new_pools.items())
        self._later_pools = {old: new for new, old in self._former_pools.items()}
        self._pool_changes = cache(self._follow)
        self._regrouped = cache(self._regrouped_pools)
        self._today = today
        targets = ((terraform_target(pool.at.document), str(pool)) for pool in new_pools)
        self._roots = {
            (target.folder, name) for target, name in targets if target and target.environment
        }
        self._is_inferred = not (before.config.clusters or after.config.clusters)

        unread = after.unread - set(map(today, before.unread))
        self._hiding = {
            pool: path
            for pool in old_pools.keys() - self._later_pools.keys()
            for path in (*deployers(pool.at.document, today), today(path_of(pool)))
            if path in unread or after.scope.is_excluded(path)
        }
        changes = (self._change(old, new) for new, old in self.former.items())
        self.of = {change.after: change for change in changes if change}

    @property
    def hiding_files(self) -> set[str]:
        """Files whose pools were known, and that are still there but are not read now."""
        return set(self._hiding.values())

    def _change(self, before: Placement, after: Placement) -> WorkloadChange | None:
        if any(side.foreign or side.workload.finished for side in (before, after)):
            return None
        stays = self._is_inferred and _route(before, self._today) == _route(after, str)
        regrouped = self._regrouped(before.cluster, after.cluster) if stays else frozenset()
        had, has, groups = (
            [group for group in some if group.pool not in regrouped]
            for some in (before.usable, after.usable, after.groups)
        )
        pools = self._pool_changes(tuple(had), tuple(groups))
        is_astray = not groups and before.cluster.name != after.cluster.name
        may_serve = len(had) < len(before.usable) or (
            is_astray and any(used.pool in self._later_pools for used in pools)
        )
        may_serve |= not groups and any(self._is_split(used.pool) for used in pools)
        is_hidden = any(used.pool in self._hiding for used in pools)
        if is_hidden or (may_serve and not has):
            return None
        return WorkloadChange(
            before, after, had, has, pools, bool(after.groups) and not (groups or had)
        )

    def _is_split(self, pool: Pool) -> bool:
        """A root module that gets var files has each of its pools once in each environment."""
        target = terraform_target(pool.at.document)
        return bool(target and not target.environment and (target.folder, str(pool)) in self._roots)

    def _regrouped_pools(self, before: Cluster, after: Cluster) -> frozenset[Pool]:
        """Pools that are where they were, yet belong to only one of the two clusters.

        One file more or less can alter which clusters a tree seems to show. That moves nothing.
        """
        old, new = set(before.pools), set(after.pools)
        twins = [(pool, self._later_pools[pool]) for pool in old & self._later_pools.keys()]
        twins += [(self._former_pools[pool], pool) for pool in new & self._former_pools.keys()]
        return frozenset(
            pool
            for then, now in twins
            if (then in old) != (now in new) and _address(then, self._today) == _address(now, str)
            for pool in (then, now)
        )

    def _follow(
        self, usable: tuple[Group, ...], groups: tuple[Group, ...]
    ) -> tuple[PoolChange, ...]:
        """Of nodes that were alike and still are, one stands for all."""
        group_of: dict[Pool | None, Group] = {p: group for group in groups for p in group.members}
        pools: dict[tuple[Group, Group | None], PoolChange] = {}
        for old in usable:
            for pool in old.members:
                new = group_of.get(self._later_pools.get(pool))
                pools.setdefault((old, new), PoolChange(pool, new))
        return tuple(pools.values())


def path_of(pool: Pool) -> str:
    return source_of(pool.at).field.span.path


def _route(placement: Placement, today: Naming) -> Hashable:
    """All that sends a workload to a cluster."""
    document = placement.workload.document.outermost
    return deployers(document, today), destination(document)


def _address(pool: Pool, today: Naming) -> Hashable:
    return str(pool), pool.cluster, deployers(pool.at.document, today)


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
        family = managing_pool(pool) if pool.managed else None
        yield pool, [_address(pool, today), (str(pool), pool.cluster), str(pool), family]
