"""The formats and flags for editors, test tabs and shells."""

import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

from placement_lint.report.formats import format_result
from tests.manifests import BLANKET, deployment
from tests.report.samples import ERROR, HOSTILE, RESULT, everywhere, result_of


def test_the_documented_problem_matcher_reads_every_concise_line(repo, project):
    page = (project / "docs" / "formats.md").read_text("utf-8")
    matcher = json.loads(re.search("```json\n(.*?)```", page, re.S)[1])
    outcome = repo.write({"web.yaml": BLANKET}).run("check", "--format", "concise")
    (line,) = outcome.out.splitlines()
    said = re.match(matcher["regexp"], line)
    parts = [said[matcher[part]] for part in ("file", "line", "column", "severity", "code")]
    assert parts == ["web.yaml", "17", "11", "warning", "empty-key-exists"]
    assert outcome.err.startswith("Found 1 warning. 0 of 1 workload was judged against nodes.\n")


@pytest.mark.parametrize("name", ["text", "concise", "github"])
def test_quiet_prints_nothing_for_a_clean_run(repo, name):
    outcome = repo.write({"web.yaml": deployment()}).run("check", "--quiet", "--format", name)
    assert (outcome.status, outcome.out, outcome.err) == (0, "", "")


def test_junit_has_a_failure_for_each_finding_and_a_skip_for_each_gap():
    (suite,) = ElementTree.fromstring(format_result("junit", RESULT))
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["5", "2", "3"]
    case = suite[1]
    assert (case.get("file"), case.get("line")) == ("ml/train.yaml", "12")
    assert case.find("failure").attrib == {"type": "error", "message": ERROR.message}
    assert case.findtext("failure").endswith("Tolerate the taint.\nSee nodes.yaml:7: the taint")
    assert "3 of 4 workloads were judged" in suite.findtext("system-out")


def test_a_clean_junit_report_has_a_test_that_passes():
    (case,) = ElementTree.fromstring(format_result("junit", result_of())).iter("testcase")
    assert list(case) == []


def test_junit_stays_xml_and_no_two_tests_share_a_name():
    cases = ElementTree.fromstring(format_result("junit", everywhere(HOSTILE))).iter("testcase")
    assert len({case.get("name") for case in cases}) == 4


def test_bash_completes_a_rule_id(repo):
    ask = "COMP_WORDS=(x rules empty-k) COMP_CWORD=2; _shtab_placement_lint; echo $COMPREPLY"
    script = repo.run("completion", "bash").out + ask
    assert subprocess.check_output(["bash"], input=script, text=True) == "empty-key-exists\n"


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_have_the_flags_and_the_rule_ids(repo, shell):
    script = repo.run("completion", shell).out
    assert "fail-on-gaps" in script and "empty-key-exists" in script
