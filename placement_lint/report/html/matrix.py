"""The columns of one cluster's table of workloads against nodes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from placement_lint.model.explanation import GroupOutcome, PoolExplanation, WorkloadExplanation


class Column(NamedTuple):
    """A pool, or as many of its nodes as every workload treats alike."""

    pool: PoolExplanation | None
    members: tuple[int, ...]
    nodes: tuple[str, ...]


def columns(
    workloads: Iterable[WorkloadExplanation], pools: Sequence[PoolExplanation]
) -> list[Column]:
    """The largest sets of nodes that no verdict and no pool divides."""
    groups = {group.members: group.nodes for each in workloads for group in each.groups}
    names: dict[int, str] = {}
    memberships = defaultdict(list)
    for index, (members, nodes) in enumerate(groups.items()):
        names.update(zip(members, nodes, strict=True))
        for member in members:
            memberships[member].append(index)
    pool_of = {member: index for index, pool in enumerate(pools) for member in pool.members}
    alike = defaultdict(list)
    for member in sorted(names, key=lambda member: (pool_of.get(member, -1), names[member])):
        alike[pool_of.get(member), *memberships[member]].append(member)
    return [
        Column(
            None if key[0] is None else pools[key[0]],
            tuple(ids),
            tuple(map(names.__getitem__, ids)),
        )
        for key, ids in alike.items()
    ]


def cells(workload: WorkloadExplanation, columns: Sequence[Column]) -> list[GroupOutcome | None]:
    """None where there is no verdict: a pod that names its node is not tried on the others."""
    group_of = {member: group for group in workload.groups for member in group.members}
    return [group_of.get(column.members[0]) for column in columns]
