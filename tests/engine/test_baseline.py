import json
import shutil

import pytest

from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, documents, node_pool, taint

# As the first release writes it. It must go on opening.
VERSION_1 = """
{"version": 1, "findings": [{"path": "apps/web.yaml", "rule": "empty-key-exists",
  "severity": "warning", "id": "17e8f34c167e6de2", "message": "It tolerates every taint."}]}
"""


@pytest.fixture(params=["git", "no git"])
def accepted(repo, request):
    (repo.commit if request.param == "git" else repo.write)({"apps/web.yaml": BLANKET})
    assert repo.run("check", "--write-baseline", "baseline.json").status == 0
    return repo


def new(repo, baseline="baseline.json"):
    return repo.found("--baseline", baseline, "--min-severity", "note")


def test_version_1_opens(repo):
    assert new(repo.write({"apps/web.yaml": BLANKET, "baseline.json": VERSION_1})) == []


def test_an_entry_survives_moved_lines_and_another_working_directory(accepted, monkeypatch):
    reformatted = BLANKET.replace("- operator: Exists", "- {operator: 'Exists'}")
    accepted.write({"apps/web.yaml": "# On top.\n" + documents(deployment("other"), reformatted)})
    assert new(accepted) == []
    monkeypatch.chdir("apps")
    assert new(accepted, "../baseline.json") == []


def test_a_second_copy_is_reported(accepted):
    twice = deployment(tolerations=[{"operator": "Exists"}] * 2)
    accepted.write({"apps/web.yaml": twice, "apps/copy.yaml": BLANKET})
    assert new(accepted) == [
        "apps/copy.yaml:17 warning empty-key-exists",
        "apps/web.yaml:18 warning empty-key-exists",
    ]


def test_an_entry_that_accepts_nothing_is_a_note_where_its_file_was_checked(accepted):
    accepted.write({"apps/web.yaml": deployment(), "other/a.yaml": deployment()})
    assert new(accepted) == ["baseline.json:8 note unused-ignore"]
    assert accepted.found("other", "--baseline", "baseline.json", "--min-severity", "note") == []


def test_a_finding_that_got_graver_is_reported(repo):
    repo.write({"pool.yaml": TAINTED_GPU, "web.yaml": ON_GPU})
    repo.run("check", "--write-baseline", "baseline.json")
    assert new(repo) == []
    assert repo.found("--baseline", "baseline.json", "--complete-inventory") == [
        "web.yaml:17 error no-eligible-node"
    ]


def test_it_is_sorted_and_rewritten_whole(accepted):
    accepted.write({"a.yaml": BLANKET})
    accepted.run("check", "--baseline", "baseline.json", "--write-baseline", "baseline.json")
    entries = json.loads(accepted.read("baseline.json"))["findings"]
    assert [entry["path"] for entry in entries] == ["a.yaml", "apps/web.yaml"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"version": 1, "findings": [', "baseline.json:1: "),
        ('{"version": 2, "findings": []}', "version 1, not 2"),
        ('{"version": 1, "findings": [{"path": "a"}]}', "needs the key"),
        ("", "needs the key"),
    ],
)
def test_a_damaged_baseline_is_an_error_and_is_left_alone(repo, text, complaint):
    outcome = repo.write({"baseline.json": text}).run("check", "--baseline", "baseline.json")
    assert (outcome.status, repo.read("baseline.json")) == (2, text)
    assert complaint in outcome.err


def test_a_damaged_baseline_is_not_written_over(repo):
    repo.write({"b.json": "{"})
    assert repo.run("check", "--baseline=b.json", "--write-baseline=b.json").status == 2
    assert repo.read("b.json") == "{"


def test_a_rule_inherits_the_entry_of_one_that_it_supersedes(repo):
    web = deployment(nodeSelector={"pool": "gpu"}, tolerations=[taint("dedicated=ml:NoSchedule")])
    repo.write({"pool.yaml": node_pool("gpu", "dedicated=ml:NoExecute"), "web.yaml": web})
    repo.run("check", "--select=no-eligible-node", "--write-baseline=baseline.json")
    assert repo.found() == ["web.yaml:19 warning noschedule-without-noexecute"]
    assert new(repo) == []


@pytest.mark.skipif(not shutil.which("helm"), reason="needs helm")
def test_an_entry_holds_once_its_template_is_rendered(repo):
    chart = "{apiVersion: v2, name: web, version: 1.0.0}"
    template = BLANKET.replace("name: web", "name: {{ .Release.Name }}")
    repo.write({"Chart.yaml": chart, "templates/web.yaml": template})
    repo.run("check", "--render=never", "--write-baseline=baseline.json")
    assert repo.found() == ["templates/web.yaml:17 warning empty-key-exists"]
    assert new(repo) == []
