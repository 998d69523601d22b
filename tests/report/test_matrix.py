from dataclasses import replace

from placement_lint.model.explanation import GroupOutcome
from placement_lint.report.html.matrix import matrices
from tests.report.samples import TRAIN, WEB


def outcomes(row):
    return [(cell.group and cell.group.outcome, cell.span) for cell in row.cells]


def test_columns_are_the_groups_that_no_workload_divides():
    (matrix,) = matrices([WEB, TRAIN])
    assert matrix.columns == [("a-1", "b-1"), ("gpu-1",), ("gpu-2",)]
    web, train = matrix.rows
    assert outcomes(web) == [("schedules", 1), ("blocked", 2)]
    assert [cell.group.reasons[0] for cell in train.cells] == [
        "not named gpu-1",
        "untolerated taint gpu:NoSchedule",
        "not named gpu-1",
    ]


def test_a_pinned_pod_leaves_the_other_nodes_blank():
    pinned = replace(WEB, groups=(GroupOutcome(("gpu-2",), "stays"),))
    (matrix,) = matrices([WEB, pinned])
    assert outcomes(matrix.rows[1]) == [(None, 2), ("stays", 1)]


def test_each_cluster_has_its_own_columns():
    edge, prod = matrices([replace(WEB, cluster="prod"), replace(TRAIN, cluster="edge")])
    assert (edge.cluster, edge.columns) == ("edge", [("gpu-1",), ("a-1", "b-1", "gpu-2")])
    assert (prod.cluster, prod.columns) == ("prod", [("a-1", "b-1"), ("gpu-1", "gpu-2")])
