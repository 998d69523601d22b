"""The generated inputs must make the product do the work that their rows claim."""

import shutil

import pytest

from bench import inputs


def summary(repo):
    return repo.run("check", "--format", "json", "--render", "never", "--complete-inventory").json[
        "summary"
    ]


def test_the_tree_is_healthy(repo):
    inputs.files(repo.path, 30)
    counts = summary(repo)
    assert (counts["files"], counts["errors"], counts["warnings"]) == (30, 0, 0)


def test_each_document_draws_a_finding(repo):
    inputs.findings(repo.path, 7)
    assert summary(repo)["warnings"] == 7


def test_a_fleet_has_replicas_to_count(repo):
    inputs.fleet(repo.path, 60, workloads=10, replicas=500)
    report = repo.run("explain", "--format", "json", "--workload", "app-0").json
    assert report["workloads"][0]["replicas"] == {"wanted": 500, "placed": 330}


@pytest.mark.skipif(not shutil.which("helm"), reason="needs helm")
def test_each_turn_of_the_charts_loop_draws_a_finding_in_its_values(repo):
    inputs.looping_chart(repo.path, 2)
    assert repo.found() == [f"values.yaml:{line} warning empty-key-exists" for line in (4, 7)]
