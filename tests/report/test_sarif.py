import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import pytest

from placement_lint.model.finding import Severity
from placement_lint.model.result import Result
from placement_lint.report import sarif
from placement_lint.report.formats import format_result
from tests.report.samples import ERROR, HOSTILE, PAGE, RESULT, at, everywhere, many, result_of

SCHEMA = Path(__file__).parents[3] / "shared" / "sarif-schema-2.1.0.json"


def run_of(result):
    (run,) = json.loads(format_result("sarif", result))["runs"]
    return run


@pytest.mark.skipif(not SCHEMA.exists(), reason="the OASIS schema is not beside the project")
@pytest.mark.parametrize("result", [Result(), RESULT, everywhere(HOSTILE)])
def test_the_log_fits_the_schema(result):
    validator = jsonschema.Draft4Validator(json.loads(SCHEMA.read_text("utf-8")))
    validator.validate(json.loads(format_result("sarif", result)))


def test_a_result():
    run = run_of(replace(RESULT, prefix="deploy/"))
    error, warning = run["results"]
    assert (warning["level"], error["level"]) == ("warning", "error")
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["tool"]["driver"]["rules"][error["ruleIndex"]]["id"] == error["ruleId"]
    assert error["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "deploy/ml/train.yaml"},
        "region": {"startLine": 12, "startColumn": 5, "endLine": 12, "endColumn": 14},
    }
    assert error["message"]["text"].splitlines()[1:] == [
        "Tolerate the taint.",
        "See [deploy/nodes.yaml:7](1): the taint",
    ]
    assert error["relatedLocations"][0]["id"] == 1
    assert error["partialFingerprints"] == {"placementLint/v1": "f2"}


def test_a_rule_has_every_text_that_github_requires():
    documented, bare = run_of(RESULT)["tool"]["driver"]["rules"]
    assert documented["shortDescription"] == {"text": "No node can take the pod."}
    assert documented["fullDescription"] == {"text": "No node can take the pod. It stays Pending."}
    assert documented["help"] == {"text": PAGE.text, "markdown": PAGE.text}
    assert bare["help"]["text"] == bare["fullDescription"]["text"] == bare["id"]


def test_a_clean_run_has_empty_results_and_leaves_the_category_to_the_upload():
    run = run_of(result_of())
    assert run["results"] == []
    assert "automationDetails" not in run


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        ("../my app/é#1.yaml", "my%20app/%C3%A9%231.yaml"),
        ("a:b\udc80.yaml", "deploy/a%3Ab%80.yaml"),
    ],
)
def test_a_uri_is_encoded_and_starts_at_the_root(path, uri):
    (result,) = run_of(result_of(replace(ERROR, location=at(path, 1)), prefix="deploy/"))["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == uri


def test_a_message_holds_no_placeholder_or_link_from_a_manifest():
    (result,) = run_of(result_of(replace(ERROR, message="{0} [a](b)")))["results"]
    assert result["message"]["text"].startswith("{{0}} [a] (b)\n")


def test_findings_of_one_rule_on_one_line_are_one_result():
    milder = replace(ERROR, severity=Severity.NOTE, message="Also this.", fingerprint="f3")
    (result,) = run_of(result_of(milder, ERROR))["results"]
    assert (result["level"], len(result["relatedLocations"])) == ("error", 1)
    assert result["message"]["text"].startswith(ERROR.message)
    assert "Also this." in result["message"]["text"]


def test_beyond_the_limit_the_mildest_results_give_way(monkeypatch):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 2)
    monkeypatch.setattr(sarif, "_MOST_SHOWN", 1)
    run = run_of(result_of(*many(3, Severity.NOTE), ERROR))
    assert [result["level"] for result in run["results"]] == ["error", "note"]
    said = run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert said.startswith(
        "There are 4 results, the gravest first. GitHub code scanning keeps only 1"
    )
    assert said.endswith("Left out 2 results, which it would refuse.")


def test_skipped_files_are_notifications():
    last = run_of(RESULT)["invocations"][0]["toolExecutionNotifications"][-1]
    assert last["message"]["text"] == "Not fully checked: encrypted"
    assert last["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "secret.yaml"
