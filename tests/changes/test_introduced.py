"""Which findings `--since` takes for new, and what the earlier side is judged with."""

import json
import shutil

import pytest
from ruamel.yaml import YAML

from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, documents, node, node_pool

SINCE = ("--since", "HEAD")
NEW_BLANKET = ["web.yaml:17 warning empty-key-exists"]
OTHER = deployment("other")
VALUES = "worker:\n  nodeSelector:\n    pool: gpu\n"
CONFIG = ".placement-lint.yaml"


def as_json(text):
    return json.dumps(YAML(typ="safe").load(text), indent=4, sort_keys=True)


def diff(repo, *arguments):
    return repo.run("check", "--format", "json", *SINCE, *arguments).json["placement_diff"]


@pytest.mark.parametrize("old", [BLANKET, ON_GPU, VALUES], ids=["blanket", "stranded", "values"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: {"web.yaml": f"# One\n# Two\n{text}"},
        lambda text: {"apps/shop.yaml": text},
        lambda text: {"web.yaml": as_json(text)},
        lambda text: {"web.json": as_json(text)},
        lambda text: {"web.yaml": text.replace("\n", "\r\n")},
        lambda text: {"web.yaml": "# Moved\n", "other.yaml": documents(OTHER, text)},
    ],
    ids=["moved lines", "renamed", "reformatted", "both", "crlf", "into another file"],
)
def test_old_findings_stay_silent(repo, old, change):
    pools = documents(TAINTED_GPU, node_pool("general"))
    repo.commit({"pools.yaml": pools, "web.yaml": old, "other.yaml": OTHER})
    assert repo.found()
    (repo.path / "web.yaml").unlink()
    repo.write(change(old))
    assert repo.found(*SINCE, "--min-severity", "note") == []
    assert (diff(repo)["moves"], diff(repo)["resolved"]) == ([], [])


def test_a_copy_of_an_old_fault_is_new(repo):
    repo.commit({"old.yaml": BLANKET}).write({"web.yaml": BLANKET})
    assert repo.found(*SINCE) == NEW_BLANKET


def test_only_a_greater_harm_is_new(repo):
    def with_replicas(number):
        containers = [{"name": "main", "image": "app:1", "ports": [{"hostPort": 80}]}]
        return {"web.yaml": deployment(replicas=number, containers=containers)}

    repo.commit({"nodes.yaml": node("a"), **with_replicas(3)})
    assert repo.write(with_replicas(2)).found(*SINCE, "--nodes", "nodes.yaml") == []
    found = repo.write(with_replicas(4)).found(*SINCE, "--nodes", "nodes.yaml")
    assert found == ["web.yaml:7 warning replicas-do-not-fit"]


def test_a_graver_finding_is_new(repo):
    repo.commit({"web.yaml": BLANKET}).write({CONFIG: "rules: {empty-key-exists: error}\n"})
    assert repo.found(*SINCE) == ["web.yaml:17 error empty-key-exists"]


def test_a_finding_that_reaches_another_cluster_is_new_there(repo):
    config = "clusters:\n  a: {paths: [web.yaml, a.yaml]}\n  b: {paths: [web.yaml, b.yaml]}\n"
    repo.commit({CONFIG: config, "web.yaml": ON_GPU, "a.yaml": TAINTED_GPU})
    repo.commit({"b.yaml": node_pool("gpu")}).write({"b.yaml": TAINTED_GPU})
    assert [(f["path"], f["clusters"]) for f in repo.findings(*SINCE)] == [("b.yaml", ["b"])]


@pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")
def test_a_finding_that_reaches_another_overlay_is_new_there(repo):
    overlay = "resources:\n- ../base\n"
    repo.write({"base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": BLANKET})
    repo.commit({"dev/kustomization.yaml": overlay}).git("mv", "dev", "test")
    assert repo.found(*SINCE) == []
    (finding,) = repo.commit().write({"prod/kustomization.yaml": overlay}).findings(*SINCE)
    assert (finding["path"], finding["line"]) == ("prod/kustomization.yaml", 2)
    assert finding["message"].endswith("Affects prod.")


def test_the_earlier_side_has_its_own_comments_and_config(repo):
    ignored = BLANKET.replace("Exists", "Exists  # placement-lint: ignore[empty-key-exists] why")
    assert repo.commit({"web.yaml": ignored}).write({"web.yaml": BLANKET}).found(*SINCE)
    repo.commit({CONFIG: "exclude: [web.yaml]\n"}).git("rm", CONFIG)
    assert repo.found(*SINCE) == NEW_BLANKET


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ({CONFIG: "rulez: {}\n"}, {CONFIG: "rules: {}\n"}),
        ({"nodes.yaml": "kind: Node\nspec: [\n"}, {"nodes.yaml": node("a")}),
    ],
)
def test_a_broken_earlier_state_does_not_block_its_repair(repo, broken, mended):
    repo.commit({"web.yaml": BLANKET, "nodes.yaml": node("a"), **broken}).write(mended)
    outcome = repo.run("check", *SINCE, "--nodes", "nodes.yaml")
    assert outcome.status == 0
    assert f"stood in, because of {next(iter(broken))}:" in outcome.out


def test_paths_and_nodes_that_did_not_exist_then(repo):
    repo.commit({"old.yaml": BLANKET}).write({"new/web.yaml": ON_GPU, "pool.yaml": TAINTED_GPU})
    repo.git("add", "--all")
    found = repo.found("new", *SINCE, "--nodes", "pool.yaml")
    assert found == ["new/web.yaml:17 error no-eligible-node"]


def test_a_file_renamed_into_the_paths_brings_its_past(repo):
    repo.commit({"old.yaml": BLANKET}).git("mv", "old.yaml", "web.yaml")
    assert repo.found("web.yaml", *SINCE) == repo.found("web.yaml", *SINCE, "--context", ".") == []


def test_a_baseline_is_written_whole(repo):
    repo.commit({"old.yaml": BLANKET}).write({"web.yaml": BLANKET})
    assert repo.run("check", *SINCE, "--write-baseline", "baseline.json").status == 0
    entries = json.loads(repo.read("baseline.json"))["findings"]
    assert [entry["path"] for entry in entries] == ["old.yaml", "web.yaml"]
    assert repo.found(*SINCE, "--baseline", "baseline.json") == []


def test_resolved_findings_are_listed(repo):
    repo.commit({"web.yaml": BLANKET}).write({"web.yaml": deployment()})
    assert [(f["rule"], f["line"]) for f in diff(repo)["resolved"]] == [("empty-key-exists", 17)]


@pytest.mark.parametrize(
    "change",
    [
        {"web.yaml": ON_GPU.replace("gpu", "gpu  # placement-lint: ignore[no-eligible-node] why")},
        {"web.yaml": ON_GPU + "broken: [\n"},
        {"pools.yaml": "# None left\n"},
        {CONFIG: 'rules: {no-eligible-node: "off"}\n'},
        {CONFIG: "exclude: [web.yaml]\n"},
    ],
)
def test_what_is_only_out_of_sight_is_not_resolved(repo, change):
    repo.commit({"web.yaml": ON_GPU, "pools.yaml": TAINTED_GPU}).write(change)
    assert diff(repo)["resolved"] == []
