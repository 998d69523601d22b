import json

from placement_lint.report.formats import format_explanation, format_result, format_rules
from tests.report.samples import DIFF, EXPLANATION, HOSTILE, PAGE, RESULT, everywhere, result_of


def report(result):
    return json.loads(format_result("json", result))


def test_a_finding():
    warning, error = report(RESULT)["findings"]
    assert error == {
        "rule": "no-eligible-node",
        "severity": "error",
        "message": "Job ml/train has no node: gpu-1 has the taint gpu:NoSchedule.",
        "remedy": "Tolerate the taint.",
        "fingerprint": "f2",
        "path": "ml/train.yaml",
        "line": 12,
        "column": 5,
        "end_line": 12,
        "end_column": 14,
        "clusters": ["prod"],
        "related": [
            {
                "path": "nodes.yaml",
                "line": 7,
                "column": 5,
                "end_line": 7,
                "end_column": 13,
                "message": "the taint",
            }
        ],
        "renderings": [],
        "fix": None,
    }
    assert warning["remedy"] == "Select those nodes.\nnodeSelector:\n  pool: web"
    assert warning["fix"] == "unsafe"


def test_the_summary_counts_hidden_findings_too():
    data = report(RESULT)
    counts = {"errors": 1, "warnings": 1, "notes": 3, "files": 12, "skipped": 3}
    assert data["version"] == 1
    assert data["summary"].items() >= counts.items()
    assert data["skipped"][2] == {"path": "secret.yaml", "reason": "encrypted"}
    assert "placement_diff" not in data


def test_text_comes_back_exactly():
    finding = report(everywhere(HOSTILE))["findings"][0]
    assert finding["path"] == finding["message"] == HOSTILE


def test_the_placement_diff():
    diff = report(result_of(diff=DIFF))["placement_diff"]
    assert diff["base"] == "main"
    assert diff["moves"][1]["pools"] == {"before": ["gpu"], "after": []}
    assert diff["moves"][1]["replicas"] == {"wanted": 2, "before": 2, "after": 0}
    assert diff["resolved"][0]["rule"] == "toleration-without-placement"
    assert diff["unchecked"] == [{"path": "eks.tf", "reason": "pass its plan to --nodes"}]


def test_an_explanation_lists_every_node_by_name():
    web, train = json.loads(format_explanation("json", EXPLANATION))["workloads"]
    assert [(node["name"], node["verdict"]) for node in web["nodes"]] == [
        ("a-1", "schedules"),
        ("b-1", "schedules"),
        ("gpu-1", "blocked"),
        ("gpu-2", "blocked"),
    ]
    assert web["nodes"][2]["reasons"] == ["untolerated taint gpu:NoSchedule"]
    assert (web["event"], web["closest"]) == (None, None)
    assert web["replicas"] == {"wanted": 3, "placed": 2}
    assert train["event"].startswith("0/4 nodes are available")
    assert train["closest"]["changes"] == ["tolerate gpu:NoSchedule"]


def test_the_rule_list():
    rules = json.loads(format_rules("json", [PAGE]))["rules"]
    assert rules == [{"id": PAGE.id, "summary": PAGE.summary, "page": PAGE.text}]
