"""An explanation as tables of workloads against groups of nodes, one table for each cluster."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from placement_lint.model.explanation import GroupOutcome, WorkloadExplanation

Column = tuple[str, ...]


class Cell(NamedTuple):
    """Neighbouring columns in one group. None where the workload has no verdict for them."""

    group: GroupOutcome | None
    span: int


class Row(NamedTuple):
    workload: WorkloadExplanation
    cells: list[Cell]


class Matrix(NamedTuple):
    cluster: str
    columns: list[Column]
    rows: list[Row]


def matrices(workloads: Iterable[WorkloadExplanation]) -> list[Matrix]:
    by_cluster = defaultdict(list)
    for workload in workloads:
        by_cluster[workload.cluster].append(workload)
    return [_matrix(cluster, by_cluster[cluster]) for cluster in sorted(by_cluster)]


def _matrix(cluster: str, workloads: Sequence[WorkloadExplanation]) -> Matrix:
    columns = _common_refinement(group.nodes for each in workloads for group in each.groups)
    return Matrix(cluster, columns, [_row(workload, columns) for workload in workloads])


def _common_refinement(groups: Iterable[Column]) -> list[Column]:
    """The largest sets of nodes that no group divides, with those of one group side by side."""
    memberships = defaultdict(list)
    for index, nodes in enumerate(dict.fromkeys(groups)):
        for node in nodes:
            memberships[node].append(index)
    columns = defaultdict(list)
    for node, indexes in memberships.items():
        columns[tuple(indexes)].append(node)
    return [tuple(sorted(columns[indexes])) for indexes in sorted(columns)]


def _row(workload: WorkloadExplanation, columns: Sequence[Column]) -> Row:
    group_of = {node: group for group in workload.groups for node in group.nodes}
    runs = groupby(group_of.get(column[0]) for column in columns)
    return Row(workload, [Cell(group, len(list(run))) for group, run in runs])
