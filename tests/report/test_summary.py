from placement_lint.model.gap import Skipped
from placement_lint.model.result import ClusterSummary, PlacementDiff
from placement_lint.report.wording.summary import headline, statements
from tests.report.samples import ERROR, result_of


def said(*findings, **fields):
    return [statement.text for statement in statements(result_of(*findings, **fields))]


def test_a_clean_run_says_what_it_did_not_know():
    assert headline(result_of()) == "No errors or warnings."
    assert said() == [
        "Checked 1 workload in 1 file.",
        "No nodes are known. To also find pods that no node takes, give --nodes a pool file or "
        "the output of `kubectl get nodes -o yaml`.",
    ]


def test_a_run_with_no_manifests_says_so_even_beside_a_finding():
    assert headline(result_of(manifests=0)) == "Found no manifests."
    assert headline(result_of(ERROR, manifests=0)) == "Found 1 error and no manifests."
    assert said(manifests=0, files=0) == [
        "There were no YAML or JSON files to read, besides any vendored or ignored ones."
    ]


def test_findings_since_a_revision_are_new():
    assert headline(result_of(ERROR, diff=PlacementDiff("main"))) == "Found 1 new error since main."


def test_thirty_clusters_take_two_lines():
    edges = [ClusterSummary(f"edge-{n}", n < 5, 2, {"NodePool": 2}, ("a",)) for n in range(30)]
    assert said(clusters=(*edges, ClusterSummary("", False, 7, {}, ())))[1:] == [
        "Nodes: 60 NodePools in 30 clusters (edge-0, edge-1, edge-2 and 27 more); "
        "5 with a complete inventory.",
        "Judged without nodes: 7 workloads in no known cluster.",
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
    text, details = statements(result_of(skipped=(*tags, *templates)))[-1]
    assert text == "Skipped all or part of 1,209 files:"
    assert details[0] == "template (1,200): 0.yaml, 1.yaml and 1,198 more"
    assert details[6:] == ("and 4 other reasons; --format json lists them all",)
