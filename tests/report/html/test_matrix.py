from dataclasses import replace

from placement_lint.model.explanation import GroupOutcome, PoolExplanation
from placement_lint.report.html.matrix import cells, columns
from tests.report.samples import TRAIN, WEB, at


def test_columns_are_the_groups_that_no_workload_divides():
    table = columns([WEB, TRAIN], [])
    assert [column.nodes for column in table] == [("a-1", "b-1"), ("gpu-1",), ("gpu-2",)]
    assert [cell.outcome for cell in cells(WEB, table)] == ["schedules", "blocked", "blocked"]


def test_no_column_spans_two_pools():
    pool = PoolExplanation("b", "Node", "", at("b.yaml", 1), 1, 1, members=(1,))
    assert [(column.nodes, column.pool) for column in columns([WEB], [pool])] == [
        (("a-1",), None),
        (("gpu-1", "gpu-2"), None),
        (("b-1",), pool),
    ]


def test_pools_of_one_name_stay_apart():
    groups = [
        GroupOutcome(("default",), o, members=(n,)) for n, o in enumerate(("stays", "blocked"))
    ]
    workload = replace(WEB, groups=tuple(groups))
    assert cells(workload, columns([workload], [])) == groups
