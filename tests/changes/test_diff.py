"""The placement diff, and nodes that git does not hold."""

import json

import pytest

from tests.manifests import ON_GPU, TAINTED_GPU, deployment, documents, node, node_pool

SINCE = ("--since", "HEAD")
GPU, GENERAL = node_pool("gpu"), node_pool("general")
TERRAFORM = 'resource "aws_eks_node_group" "gpu" {\n  taint { key = "dedicated" }\n}\n'


def text(repo, *arguments):
    return repo.run("check", *SINCE, *arguments).out


def diff(repo, *arguments):
    return repo.run("check", "--format", "json", *SINCE, *arguments).json["placement_diff"]


def plan():
    before = {"cluster_name": "prod", "node_group_name": "gpu", "labels": {"pool": "gpu"}}
    after = {**before, "taint": [{"key": "dedicated", "value": "ml", "effect": "NO_SCHEDULE"}]}
    change = {"actions": ["update"], "before": before, "after": after}
    resource = {"address": "aws_eks_node_group.gpu", "type": "aws_eks_node_group", "change": change}
    return json.dumps(
        {"format_version": "1.2", "resource_changes": [resource | {"mode": "managed"}]}
    )


def test_each_workload_that_moves_is_shown_before_and_after(repo):
    repo.write({"web.yaml": ON_GPU, "any.yaml": deployment("any"), "general.yaml": GENERAL})
    repo.commit({"gpu.yaml": GPU}).write({"gpu.yaml": node_pool("gpu", "dedicated=ml:NoExecute")})
    expected = """2 workloads changed, 1 left with no pool, 2 evicted.

  - Deployment shop/web  web.yaml:4:3
      pools:    gpu -> none
      replicas: 1 -> 0 of 1 placed
      evicted from gpu by dedicated=ml:NoExecute
      cause:    gpu.yaml:12:11

  ~ Deployment shop/any  any.yaml:4:3
      pools:    general and gpu -> general
      replicas: 1 of 1 placed (unchanged)
      evicted from gpu by dedicated=ml:NoExecute
"""
    assert expected in text(repo)
    for name in ("markdown", "html", "json"):
        assert "evicted from gpu by dedicated=ml" in text(repo, "--format", name)


def test_only_a_workload_that_could_be_there_is_evicted(repo):
    timed = [{"key": "old", "operator": "Exists"}, {"key": "new", "operator": "Exists"}]
    timed[1] |= {"effect": "NoExecute", "tolerationSeconds": 60}
    repo.write({"in.yaml": deployment("in", tolerations=timed), "out.yaml": deployment("out")})
    repo.commit({"general.yaml": GENERAL, "gpu.yaml": node_pool("gpu", "old:NoSchedule")})
    repo.write({"gpu.yaml": node_pool("gpu", "old:NoSchedule", "new:NoExecute")})
    assert [(move["workload"], move["evictions"]) for move in diff(repo)["moves"]] == [
        ("Deployment shop/in", ["evicted from gpu after 60 s by new:NoExecute"])
    ]


def test_a_change_that_moves_nothing_says_so(repo):
    repo.commit({"web.yaml": ON_GPU, "gpu.yaml": GPU})
    repo.write({"web.yaml": ON_GPU.replace("app:1", "app:2")})
    assert text(repo).startswith("No workload moves since HEAD (")


def test_replaced_nodes_of_a_managed_pool_move_nothing(repo):
    def member(name):
        return node(name, **{"pool": "gpu", "eks.amazonaws.com/nodegroup": "gpu"})

    repo.commit({"web.yaml": ON_GPU, "nodes.yaml": member("ip-1")})
    assert diff(repo.write({"nodes.yaml": member("ip-2")}))["moves"] == []


def test_a_crowd_of_nodes_is_counted_by_role(repo):
    def nodes(tainted):
        return documents(*(node(f"n{i}", *["x:NoSchedule"] * (i < tainted)) for i in range(60)))

    repo.commit({"web.yaml": deployment(), "nodes.yaml": nodes(0)}).write({"nodes.yaml": nodes(20)})
    assert "pools:    nodes (60) -> nodes (40)\n" in text(repo)


def test_a_pool_file_that_breaks_strands_nobody(repo):
    repo.commit({"web.yaml": ON_GPU, "gpu.yaml": GPU}).write({"gpu.yaml": GPU + "broken: [\n"})
    assert [found.split()[-1] for found in repo.found(*SINCE)] == ["unreadable-file"]
    assert (diff(repo)["moves"], diff(repo)["unchecked"][0]["path"]) == ([], "gpu.yaml")


def test_tracked_nodes_are_read_at_the_base(repo):
    repo.commit({"apps/web.yaml": ON_GPU, "pool.yaml": GPU}).write({"pool.yaml": TAINTED_GPU})
    found = repo.found("apps", *SINCE, "--nodes", "pool.yaml")
    assert found == ["pool.yaml:12 error no-eligible-node"]


@pytest.mark.parametrize("path", ["../pool.yaml", "untracked.yaml"])
def test_other_nodes_are_the_same_on_both_sides(repo, path):
    repo.commit({"apps/web.yaml": ON_GPU}).write({path: TAINTED_GPU, "apps/new.yaml": "a: b\n"})
    assert repo.found("apps", "--nodes", path)
    assert repo.found("apps", *SINCE, "--nodes", path) == []


def test_a_plan_carries_its_own_before(repo):
    repo.commit({"web.yaml": ON_GPU}).write({"../plan.json": plan()})
    assert repo.found(*SINCE, "--nodes", "../plan.json") == ["web.yaml:17 error no-eligible-node"]
    repo.write({"plan.json": plan(), "main.tf": TERRAFORM})
    assert repo.found(*SINCE, "--nodes", "plan.json") == ["web.yaml:17 error no-eligible-node"]
    assert diff(repo, "--nodes", "plan.json")["unchecked"] == []


@pytest.mark.parametrize("since", [SINCE, ()], ids=["since", "outside git"])
def test_nodes_before_gives_the_earlier_nodes(repo, since):
    files = {"web.yaml": ON_GPU, "../before.yaml": GPU, "../after.yaml": TAINTED_GPU}
    (repo.commit if since else repo.write)(files)
    nodes = ("--nodes", "../after.yaml", "--nodes-before", "../before.yaml")
    assert repo.found(*since, *nodes) == ["web.yaml:17 error no-eligible-node"]
    assert "pools:    gpu -> none" in repo.run("check", *since, *nodes).out


@pytest.mark.parametrize(
    ("path", "content", "advice"),
    [
        ("modules/eks/main.tf", TERRAFORM, "its root module"),
        ("prod.tfvars", 'node_groups = { gpu = { labels = { pool = "gpu" } } }\n', "--nodes"),
        ("pools.jsonnet", "{ tolerations: std.extVar('t') }\n", "--nodes-before"),
        ("web.yaml.j2", "nodeSelector:\n  {{ selector }}\n", "template"),
        ("deploy.yaml", "nodeSelector:\n  pool: {{ .pool }}\n", "template"),
        ("labels.tf", 'resource "google_storage_bucket" "a" { labels = {} }\n', None),
        ("owners.tf", "# Ask the maintainers.\n", None),
    ],
)
def test_what_could_not_be_checked_is_said(repo, path, content, advice):
    repo.commit({"web.yaml": ON_GPU}).write({path: content})
    unchecked = [(skip["path"], advice in skip["reason"]) for skip in diff(repo)["unchecked"]]
    assert unchecked == ([(path, True)] if advice else [])
    assert ("No workload moves" in text(repo)) == (advice is None)


def test_deleted_terraform_is_not_checked_either(repo):
    repo.commit({"apps/web.yaml": ON_GPU, "main.tf": TERRAFORM}).git("rm", "main.tf")
    assert [skip["path"] for skip in diff(repo, "apps")["unchecked"]] == ["main.tf"]


def test_clusters_that_only_seem_to_split_or_merge_move_nothing(repo):
    for name in ("a", "b"):
        repo.write({f"{name}/pool.yaml": node_pool(name), f"{name}/app.yaml": deployment(name)})
    repo.commit().write({"c/pool.yaml": node_pool("c", "dedicated:NoSchedule")})
    assert diff(repo)["moves"] == []
    repo.commit().git("rm", "c/pool.yaml")
    assert diff(repo)["moves"] == []


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (deployment(), ON_GPU, "no nodes are known for it"),
        ("size: 1\n", "size: 1\nnodeSelector: {pool: gpu}\n", "starts or stops placing"),
        ("size: 1\nnodeSelector: {pool: gpu}\n", "size: 1\n", "starts or stops placing"),
    ],
)
def test_a_move_that_cannot_be_told_is_not_denied(repo, before, after, reason):
    (skip,) = diff(repo.commit({"web.yaml": before}).write({"web.yaml": after}))["unchecked"]
    assert skip["path"] == "web.yaml"
    assert reason in skip["reason"]
