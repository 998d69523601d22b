from dataclasses import replace

import pytest

from placement_lint.model.edit import Fix
from placement_lint.model.explanation import Explanation, GroupOutcome
from placement_lint.model.finding import Location, SourceLine
from placement_lint.model.result import PlacementDiff
from placement_lint.report.formats import format_explanation, format_result
from tests.report.samples import DIFF, ERROR, EXPLANATION, RESULT, WARNING, WEB, at, result_of


def lines_for(**fields):
    return format_result("text", result_of(replace(ERROR, **fields))).splitlines()


def test_a_whole_report():
    expected = """\
warning[toleration-without-placement]: Deployment shop/web tolerates dedicated=web, \
but nothing sends it there.
  --> apps/web.yaml:9:5
   |
 9 | /   - key: dedicated
10 | |     value: web
   | |______________^
   = help: Select those nodes.

       nodeSelector:
         pool: web

   = fix: --fix --unsafe-fixes makes this change; review it.

error[no-eligible-node]: Job ml/train has no node: gpu-1 has the taint gpu:NoSchedule.
  --> ml/train.yaml:12:5
   |
12 |     pool: gpu
   |     ^^^^^^^^^
  --> nodes.yaml:7:5
   |
 7 |   - key: gpu
   |     -------- the taint
   = help: Tolerate the taint.

Found 1 error and 1 warning. 3 of 4 workloads were judged against nodes.
Not judged (3 gaps):
  no-nodes: no nodes are known for cluster dev
    help: Give --nodes.
  remote-chart: apps/db.yaml:9: remote chart db
    help: Run `placement-lint download`.
  template: chart/a.yaml:1
    help: Install helm to check 1 chart.
Read 12 files.
Nodes of prod: 3 Nodes from nodes.yaml (complete inventory).
Passed over as no gap: encrypted (1) and template (1).
3 notes hidden (2 unused-toleration, 1 empty-key-exists); show with --min-severity note.
2 findings accepted by the baseline.
Fixable: 1 with --fix --unsafe-fixes.
"""
    assert format_result("text", RESULT) == expected


@pytest.mark.parametrize(
    ("before", "marked", "shown", "marks"),
    [
        ("\ta: ", "b", "    a: b", "       ^"),
        ("名前: ", "東京", "名前: 東京", "      ^^^^"),
        ("e\u0301: ", "b", "e\u0301: b", "   ^"),
        ("\u202e: ", "\x1b", r"\u202e: \x1b", "        ^^^^"),
        ("##[: ", "b", r"##\u005b: b", "          ^"),
        ("a:", "", "a:", "  ^"),
    ],
)
def test_the_marks_stand_below_the_span(before, marked, shown, marks):
    place = at("a.yaml", 1, before + marked, start=len(before))
    assert lines_for(location=place)[3:5] == [f"1 | {shown}", f"  | {marks}"]


def test_a_span_longer_than_its_quote_says_so():
    place = replace(WARNING.location, end_line=40)
    assert lines_for(location=place)[5] == "   | | ..."


def test_a_span_that_ends_at_a_line_break_is_quoted_whole():
    place = Location("a.yaml", 1, 1, 2, 1, lines=(SourceLine(1, "a: b", 0, 4),))
    assert lines_for(location=place)[3:5] == ["1 | a: b", "  | ^^^^"]


def test_a_place_that_may_not_be_quoted_keeps_its_label():
    lines = lines_for(related=(at("plan.json", 3, message="the taint"),))
    assert "  --> plan.json:3:1: the taint" in lines


def test_a_file_name_stays_on_one_line():
    assert lines_for(location=at("a\nb\udc80.yaml", 1))[1] == r" --> a\nb\udc80.yaml:1:1"


def test_a_safe_fix_is_offered():
    assert "   = fix: --fix corrects this." in lines_for(fix=Fix((), safe=True))


def test_the_placement_diff_reads_like_a_plan():
    expected = """\
Placement since main: 2 workloads changed, 1 left with no pool, 1 evicted.

  - Job ml/train (cluster prod, overlays/prod)  ml/train.yaml:5:1
      pools:    gpu -> none
      replicas: 2 -> 0 of 2 placed
      evicted from gpu by dedicated=ml:NoExecute
      cause:    nodes.yaml:7:1

  ~ Deployment shop/web  apps/web.yaml:3:1
      pools:    a, b and c -> a and b (loses c)

Changed, but not checked:
  eks.tf: pass its plan to --nodes
Resolves 1 finding:
  apps/web.yaml:9:5: toleration-without-placement: Deployment shop/web tolerates dedicated=web, \
but nothing sends it there.

Found 1 new eviction since main. 1 of 1 workload was judged against nodes.
"""
    assert format_result("text", result_of(diff=DIFF)).startswith(expected)


@pytest.mark.parametrize("name", ["text", "github", "markdown", "html"])
def test_nothing_is_said_to_stay_while_a_changed_file_is_unchecked(name):
    still = PlacementDiff("main")
    assert "No workload moves since main." in format_result(name, result_of(diff=still))
    report = format_result(name, result_of(diff=replace(still, unchecked=DIFF.unchecked)))
    assert "No workload moves" not in report
    assert "Placement since main is not fully known: 1 changed file could not be checked." in report
    assert "eks.tf: pass its plan to --nodes" in report


def test_a_whole_explanation():
    expected = """\
Deployment shop/web  apps/web.yaml:3:1
  SCHEDULES  b-1 and a-1
             - evicted after 30 s by spot:NoExecute
  BLOCKED    gpu-1 and gpu-2
             - untolerated taint gpu:NoSchedule
  Replicas   2 of 3 placed
  Tolerates  spot:NoExecute for 30 s (written)
  Notes      The zone spread leaves 1 replica Pending.

Job ml/train (overlays/prod)  ml/train.yaml:5:1
  BLOCKED    gpu-1
             - untolerated taint gpu:NoSchedule
  BLOCKED    a-1, b-1 and gpu-2
             - not named gpu-1
             - too little memory
  Replicas   0 of 1 placed
  Event      0/4 nodes are available: 1 node(s) had untolerated taint {gpu: }.
  Closest    gpu-1
             - tolerate gpu:NoSchedule
                 tolerations:
                   - key: gpu
  Selects    metadata.name=gpu-1 (added by RuntimeClass gpu)

The nodes were taken as empty.
"""
    assert format_explanation("text", EXPLANATION) == expected


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"groups": ()}, "  UNKNOWN    No nodes are known."),
        ({"groups": (GroupOutcome(("a-1",), "stays"),)}, "  STAYS      a-1"),
        ({"groups": (GroupOutcome(("a-1",), "evicted"),)}, "  EVICTED    a-1"),
        ({"placed": None}, "  Replicas   3 wanted; how many fit is not known"),
    ],
)
def test_an_explanation_line(fields, line):
    explanation = Explanation((replace(WEB, **fields),))
    assert line in format_explanation("text", explanation).splitlines()


def test_paths_stay_as_given():
    report = format_result("text", result_of(WARNING, prefix="deploy/"))
    assert "--> apps/web.yaml:9:5" in report
