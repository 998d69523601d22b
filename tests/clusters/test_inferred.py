import pytest

from tests.manifests import ON_GPU, TAINTED_GPU, deployment, documents, node, node_pool, yaml

OPEN_GPU = node_pool("gpu")


def stranded(repo, *flags):
    findings = repo.findings("--render", "never", *flags)
    return [(f["path"], f["severity"], f["clusters"]) for f in findings]


def names(repo):
    return [c["name"] for c in repo.run("nodes", "--format", "json").json["clusters"]]


def eksctl(name, *taints):
    group = {"name": "gpu", "labels": {"pool": "gpu"}, "taints": list(taints)}
    top = {"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", "metadata": {"name": name}}
    return yaml({**top, "managedNodeGroups": [group]})


def test_a_tree_is_one_cluster(repo):
    repo.write({"pools/gpu/pool.yaml": TAINTED_GPU, "pools/cpu/pool.yaml": node_pool("cpu")})
    repo.write({"apps/web.yaml": ON_GPU})
    assert stranded(repo) == [("apps/web.yaml", "warning", [])]


@pytest.mark.parametrize(
    "workload",
    ["clusters/east/apps/web.yaml", "apps/web/overlays/east/web.yaml", "apps/web-east.yaml"],
)
def test_a_workload_joins_by_folder_or_suffix(repo, workload):
    repo.write({"clusters/east/pool.yaml": TAINTED_GPU, "clusters/west/pool.yaml": OPEN_GPU})
    repo.write({workload: ON_GPU, workload.replace("east", "west"): ON_GPU})
    assert stranded(repo) == [(workload, "warning", ["east"])]


def test_a_workload_that_joins_none_is_judged_without_nodes(repo):
    repo.write({"clusters/east/pool.yaml": TAINTED_GPU, "clusters/west/pool.yaml": TAINTED_GPU})
    outcome = repo.write({"apps/web.yaml": ON_GPU}).run("check")
    assert outcome.status == 0
    assert "0 of 1 workload was judged against nodes." in outcome.out


def test_one_cluster_with_pools_does_not_lend_them_to_its_sibling(repo):
    repo.write({"clusters/east/pool.yaml": TAINTED_GPU, "clusters/west/web.yaml": ON_GPU})
    assert stranded(repo) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("prod/pools.yaml", "staging/pools.yaml", ["prod", "staging"]),
        ("nodes-prod.yaml", "nodes-dev.yaml", ["dev", "prod"]),
        ("clusters/east.yaml", "clusters/west.yaml", ["east", "west"]),
        ("clusters/prod/infra/a.yaml", "clusters/prod/apps/b.yaml", ["prod"]),
        ("karpenter/nodepool-gpu.yaml", "karpenter/nodepool-cpu.yaml", [""]),
    ],
)
def test_layouts(repo, first, second, expected):
    assert names(repo.write({first: node_pool("one"), second: node_pool("two")})) == expected


def test_pools_of_one_name_are_of_two_clusters(repo):
    assert names(repo.write({"a/pool.yaml": TAINTED_GPU, "b/pool.yaml": OPEN_GPU})) == ["a", "b"]


def test_folders_named_after_their_pools_are_one_cluster(repo):
    for name in ("gpu", "general"):
        repo.write({f"pools/{name}/a.yaml": node_pool(name), f"apps/{name}/a.yaml": deployment()})
    assert len(names(repo)) == 1


def test_a_base_lends_its_pools_to_every_cluster(repo):
    repo.write({"envs/base/gpu.yaml": TAINTED_GPU, "envs/a/web.yaml": ON_GPU})
    repo.write({"envs/a/pool.yaml": node_pool("a"), "envs/b/pool.yaml": node_pool("b")})
    assert stranded(repo) == [("envs/a/web.yaml", "warning", ["a"])]


def test_argo_destination_joins_a_declared_cluster(repo):
    tainted = eksctl("blue", {"key": "dedicated", "effect": "NoSchedule"})
    repo.write({"eks/one.yaml": tainted, "eks/two.yaml": eksctl("green")})
    for file, cluster in (("a.yaml", "blue"), ("b.yaml", "green")):
        source = {"chart": "web", "helm": {"valuesObject": {"nodeSelector": {"pool": "gpu"}}}}
        top = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"}
        spec = {"destination": {"name": cluster}, "source": source}
        repo.write({file: yaml({**top, "metadata": {"name": file}, "spec": spec})})
    assert stranded(repo) == [("a.yaml", "warning", ["blue"])]


def test_nodes_are_complete_only_for_the_workloads_in_their_file(repo):
    paste = documents(node("a", "dedicated=ml:NoSchedule", pool="gpu"), ON_GPU)
    repo.write({"paste.yaml": paste, "web.yaml": ON_GPU})
    assert [finding[:2] for finding in stranded(repo)] == [
        ("paste.yaml", "error"),
        ("web.yaml", "warning"),
    ]


def test_two_pastes_do_not_mix(repo):
    repo.write({"a.yaml": documents(node("a"), ON_GPU)})
    repo.write({"b.yaml": documents(node("b", pool="gpu"), ON_GPU)})
    assert stranded(repo) == [("a.yaml", "error", ["a.yaml"])]


def test_a_dump_of_managed_nodes_is_partial(repo):
    managed = node("a", **{"eks.amazonaws.com/nodegroup": "general"})
    assert stranded(repo.write({"dump.yaml": documents(managed, ON_GPU)})) == []
    assert stranded(repo, "--complete-inventory") == [("dump.yaml", "error", [])]


def test_nodes_flag_replaces_the_tree(repo):
    repo.write({"tree/pool.yaml": OPEN_GPU, "tree/web.yaml": ON_GPU, "nodes.yaml": node("a")})
    assert stranded(repo, "tree") == []
    assert stranded(repo, "tree", "--nodes", "nodes.yaml") == [("tree/web.yaml", "error", [])]


def test_a_stub_node_proves_nothing(repo):
    stub = yaml(
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a", "labels": {"pool": "x"}}}
    )
    repo.write({"node.yaml": stub, "web.yaml": ON_GPU})
    assert stranded(repo, "--min-severity", "note") == []


def test_no_nodes_are_never_complete(repo):
    assert stranded(repo.write({"web.yaml": deployment()}), "--complete-inventory") == []


@pytest.mark.parametrize(
    ("file", "text", "severity"),
    [
        ("main.tf", 'labels = { pool = "gpu" }', "note"),
        ("main.tf", '# pool = "gpu"', "warning"),
        ("main.tf", 'labels = { pool = "gpu-large" }', "warning"),
        ("README.md", "Run it on gpu nodes.", "warning"),
        ("other/values.yaml", "{{ if x }}\nnodeSelector:\n  pool: gpu\n", "warning"),
    ],
)
def test_an_undefined_pool_may_be_declared_elsewhere(repo, file, text, severity):
    repo.write({"pool.yaml": node_pool("cpu"), "web.yaml": ON_GPU, file: text})
    assert stranded(repo, "--min-severity", "note")[-1] == ("web.yaml", severity, [])


@pytest.mark.parametrize(
    ("workload", "joins"), [("apps/web.yaml", True), ("apps/staging/web.yaml", False)]
)
def test_the_only_cluster_takes_all_but_another_environments(repo, workload, joins):
    repo.write({"clusters/prod/pool.yaml": TAINTED_GPU, workload: ON_GPU})
    repo.write({"clusters/prod-extras/a.yaml": "a: b\n", "clusters/base/a.yaml": "a: b\n"})
    assert bool(stranded(repo)) == joins
    assert stranded(repo.write({"clusters/west/a.yaml": "a: b\n"})) == []


def test_a_finding_names_its_cluster_where_there_are_several(repo):
    repo.write({"clusters/east/pool.yaml": TAINTED_GPU, "clusters/east/web.yaml": ON_GPU})
    assert "= cluster" not in repo.run("check").out
    assert "= cluster: east\n" in repo.write({"clusters/west/p.yaml": OPEN_GPU}).run("check").out


def test_given_nodes_are_not_counted_again_for_what_joins_no_cluster(repo):
    repo.write({".placement-lint.yaml": "clusters: {a: {paths: [a/**]}}", "web.yaml": ON_GPU})
    outcome = repo.write({"pool.yaml": OPEN_GPU}).run("check", "--nodes", "pool.yaml")
    assert "Nodes of a: 1 NodePool from pool.yaml" in outcome.out


def test_topics_with_a_pool_each_are_one_cluster(repo):
    repo.write({"labs/ml/pool/a.yaml": TAINTED_GPU, "labs/ml/serve/web.yaml": ON_GPU})
    repo.write({"labs/scaling/spot/a.yaml": node_pool("spot"), "labs/scaling/load/a.yaml": ON_GPU})
    assert names(repo) == [""]


def test_two_alternatives_among_many_files_are_one_cluster(repo):
    repo.write({f"pools/{name}.yaml": node_pool(name) for name in ("a", "b", "c", "d")})
    assert names(repo.write({"pools/a-arm.yaml": node_pool("a")})) == [""]


def test_a_pool_that_two_applications_deploy_shows_no_second_cluster(repo):
    for name in ("pools", "everything"):
        top = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"}
        spec = {"source": {"repoURL": "https://git.example/infra", "path": "nodes"}}
        repo.write({f"argo/{name}.yaml": yaml(top | {"metadata": {"name": name}, "spec": spec})})
    repo.write({"nodes/gpu.yaml": TAINTED_GPU, "web.yaml": ON_GPU})
    assert [(f["path"], f["clusters"]) for f in repo.findings()] == [("web.yaml", [])]
