"""The generated inputs must make the product do the work that their rows claim."""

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
