from placement_lint.model.gap import Coverage, Skipped
from placement_lint.model.result import ClusterSummary, PlacementDiff
from placement_lint.report.wording.summary import headline, skips, statements, verdict
from tests.report.samples import ERROR, REMOTE, result_of


def said(*findings, **fields):
    return [statement.text for statement in statements(result_of(*findings, **fields))]


def test_the_verdict_is_joined_to_its_reach():
    assert headline(result_of(workloads=156, coverage=Coverage(156, 12))) == (
        "No errors or warnings. 12 of 156 workloads were judged against nodes."
    )


def test_a_run_that_fails_for_gaps_says_so():
    failing = {"failed": True, "coverage": Coverage(1, 1, (REMOTE,), failing=(REMOTE,))}
    assert verdict(result_of(**failing)) == (
        "No errors or warnings, but --fail-on-gaps fails the run for 1 gap."
    )
    assert verdict(result_of(ERROR, **failing)).startswith("Found 1 error, and --fail-on-gaps")


def test_a_run_with_no_manifests_says_so_even_beside_a_finding():
    assert verdict(result_of(manifests=0)) == "Found no manifests."
    assert verdict(result_of(ERROR, manifests=0)) == "Found 1 error and no manifests."
    assert said(manifests=0, files=0) == [
        "There were no YAML or JSON files to read, besides any vendored or ignored ones."
    ]


def test_findings_since_a_revision_are_new():
    assert verdict(result_of(ERROR, diff=PlacementDiff("main"))) == "Found 1 new error since main."


def test_thirty_clusters_take_one_line():
    edges = [ClusterSummary(f"edge-{n}", n < 5, 2, {"NodePool": 2}, ("a",)) for n in range(30)]
    assert said(clusters=(*edges, ClusterSummary("", False, 7, {}, ())))[1:] == [
        "Nodes: 60 NodePools in 30 clusters (edge-0, edge-1, edge-2 and 27 more); "
        "5 with a complete inventory.",
    ]


def test_hidden_warnings_are_not_called_notes():
    assert said(ERROR, warnings=2, hidden={"empty-key-exists": 2})[-1] == (
        "2 warnings hidden (2 empty-key-exists); show with --min-severity warning."
    )


def test_what_was_set_aside_is_counted():
    assert said(fixed=1, ignored=2, baselined=3)[-1] == (
        "1 finding fixed, 2 findings ignored by comment and 3 findings accepted by the baseline."
    )


def test_skips_stay_short_however_many_there_are():
    templates = [Skipped(f"{n}.yaml", f"template: line {n}") for n in range(1200)]
    tags = [Skipped(f"tag-{n}.yaml", f"custom tag !T{n}") for n in range(9)]
    ((text, details),) = skips([*tags, *templates])
    assert text == "Skipped all or part of 1,209 files:"
    assert details[0] == "template (1,200): 0.yaml, 1.yaml and 1,198 more"
    assert details[6:] == ("and 4 other reasons; --format json lists them all",)
