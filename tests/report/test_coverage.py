import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from placement_lint.model.gap import Coverage, Gap
from placement_lint.report.formats import CHECK_FORMATS, format_result
from tests.report.samples import ERROR, NO_NODES, REMOTE, TEMPLATE, result_of

BUILD = Gap("failed-build", "prod/kustomization.yaml", 1, "kustomize failed (no id)", "Mend it.")


def with_gaps(*gaps, findings=(), **more):
    return result_of(*findings, coverage=Coverage(1, 1, gaps, **more), failed="failing" in more)


def summary(result):
    return format_result("text", result).splitlines()[1:-1]


@pytest.mark.parametrize("name", [name for name in CHECK_FORMATS if name != "concise"])
def test_every_format_has_a_gap_with_its_place_its_reason_and_its_remedy(name):
    report = format_result(name, with_gaps(BUILD))
    assert all(part in report for part in (BUILD.kind, BUILD.path, BUILD.reason, BUILD.remedy))


def test_gaps_that_one_step_closes_go_together_the_largest_first():
    charts = [replace(REMOTE, path=f"{n}.yaml", reason=f"chart {max(n, 3)}") for n in range(8)]
    assert summary(with_gaps(BUILD, *charts, NO_NODES)) == [
        "Not judged (10 gaps):",
        "  no-nodes: no nodes are known for cluster dev",
        "    help: Give --nodes.",
        "  remote-chart (8):",
        "    0.yaml:9 and 3 more: chart 3",
        "    4.yaml:9: chart 4",
        "    5.yaml:9: chart 5",
        "    and 2 more",
        "    help: Run `placement-lint download`.",
        "  failed-build: prod/kustomization.yaml:1: kustomize failed (no id)",
        "    help: Mend it.",
    ]


def test_a_reason_does_not_repeat_its_kind():
    broken = replace(BUILD, kind="unreadable", reason="unreadable: it holds binary data")
    assert summary(with_gaps(broken))[1] == f"  unreadable: {BUILD.path}:1: it holds binary data"


def test_a_failed_build_is_not_lost_among_larger_gaps():
    templates = [replace(TEMPLATE, line=n, remedy=f"Step {n // 2}.") for n in range(2, 42)]
    lines = summary(with_gaps(*templates, BUILD))
    assert BUILD.reason in lines[-3]
    assert lines[-1] == "  and 32 more gaps; --format json lists them all"


def test_accepted_gaps_are_counted_and_not_listed():
    result = with_gaps(REMOTE, BUILD, accepted=(REMOTE,))
    report = format_result("text", result)
    assert "Not judged (1 gap):" in report and REMOTE.path not in report
    assert report.endswith("1 gap accepted by the config.\n")
    coverage = json.loads(format_result("json", result))["coverage"]
    assert (coverage["workloads"], coverage["with_nodes"]) == (1, 1)
    assert coverage["gaps"][0] == {
        "kind": "remote-chart",
        "path": "apps/db.yaml",
        "line": 9,
        "reason": "remote chart db",
        "remedy": "Run `placement-lint download`.",
        "accepted": True,
        "failing": False,
    }


def test_a_broken_file_is_not_told_of_twice():
    finding = replace(ERROR, rule="unreadable-file")
    gap = Gap("unreadable", finding.path, finding.line, "it is not YAML", "Mend it.")
    assert "Not judged" not in format_result("text", with_gaps(gap, findings=[finding]))
    assert "Not judged" in format_result("text", with_gaps(gap))


def test_a_gap_that_fails_the_run_is_an_error_wherever_errors_show():
    result = with_gaps(NO_NODES, REMOTE, failing=(REMOTE,))
    said = "Not judged: remote chart db. Run `placement-lint download`."
    assert summary(result)[1].startswith("  remote-chart (fails the run): ")
    assert format_result("concise", result) == f"apps/db.yaml:9:1: error[gap/remote-chart] {said}\n"
    assert format_result("github", result).startswith(
        f"::error file=apps/db.yaml,line=9,title=gap/remote-chart::{said}\n"
    )
    assert [issue["severity"] for issue in json.loads(format_result("gitlab", result))] == ["major"]
    (run,) = json.loads(format_result("sarif", result))["runs"]
    notifications = run["invocations"][0]["toolExecutionNotifications"]
    assert [each["level"] for each in notifications] == ["note", "warning", "error"]
    cases = ElementTree.fromstring(format_result("junit", result)).iter("testcase")
    assert [case[0].tag for case in cases] == ["skipped", "failure"]


def test_quiet_keeps_only_what_fails_the_run():
    assert format_result("text", with_gaps(REMOTE), quiet=True) == ""
    assert REMOTE.path in format_result("text", with_gaps(REMOTE, failing=(REMOTE,)), quiet=True)
