from tests.manifests import ON_GPU, TAINTED_GPU, node, node_pool

FLEET = {
    ".placement-lint.yaml": """
        clusters:
          "{cluster}":
            paths: ["edge/{cluster}/**", "shared/**"]
            nodes: ["inventory/{cluster}.yaml"]
        """,
    "inventory/oslo.yaml": node("a"),
    "inventory/rome.yaml": node("a", pool="gpu"),
    "inventory/wien.yaml": node("a"),
    **{f"edge/{name}/web.yaml": ON_GPU for name in ("oslo", "rome", "wien", "new")},
    "shared/web.yaml": ON_GPU,
}


def stranded(repo, *flags):
    return [(f["path"], f["severity"], f["clusters"]) for f in repo.findings(*flags)]


def test_one_entry_makes_a_cluster_for_each_match(repo):
    assert stranded(repo.write(FLEET)) == [
        ("edge/oslo/web.yaml", "error", ["oslo"]),
        ("edge/wien/web.yaml", "error", ["wien"]),
        ("shared/web.yaml", "error", ["oslo", "wien"]),
    ]


def test_cluster_flag_runs_one(repo):
    assert stranded(repo.write(FLEET), "--cluster", "wien") == [
        ("edge/wien/web.yaml", "error", ["wien"]),
        ("shared/web.yaml", "error", ["wien"]),
    ]


def test_an_unknown_cluster_is_an_error(repo):
    outcome = repo.write(FLEET).run("check", "--cluster", "olso")
    assert outcome.status == 2
    assert "unknown cluster 'olso'; did you mean 'oslo'?" in outcome.err


def test_patterns_hold_from_a_subfolder(repo, monkeypatch):
    repo.commit(FLEET)
    monkeypatch.chdir("edge/oslo")
    assert stranded(repo) == [("web.yaml", "error", ["oslo"])]


def test_pools_under_a_clusters_paths_are_its_own(repo):
    config = "clusters: {a: {paths: [x/**], complete: true}, b: {paths: [y/**]}}"
    repo.write({".placement-lint.yaml": config, "x/web.yaml": ON_GPU, "y/web.yaml": ON_GPU})
    repo.write({"x/pool.yaml": TAINTED_GPU, "y/pool.yaml": node_pool("gpu")})
    assert stranded(repo) == [("x/web.yaml", "error", ["a"])]


def test_a_missing_inventory_of_a_named_cluster_is_an_error(repo):
    config = "clusters: {a: {paths: ['**'], nodes: [gone.yaml]}}"
    outcome = repo.write({".placement-lint.yaml": config}).run("check")
    assert (outcome.status, "gone.yaml" in outcome.err) == (2, True)


def test_a_setting_that_matches_nothing_is_said(repo):
    config = """
        clusters: {all: {paths: [.]}, prod: {paths: [prdo/**]}}
        reserved: [{nodes: {pool: gpus}, namespaces: [ml]}]
        """
    repo.write({".placement-lint.yaml": config, "prod/pool.yaml": TAINTED_GPU, "web.yaml": ON_GPU})
    printed = repo.run("check").out
    assert "warning[no-eligible-node]" in printed
    assert printed.endswith(
        "The paths of cluster prod in .placement-lint.yaml match no file.\n"
        "No known node has pool=gpus, which .placement-lint.yaml reserves.\n"
    )
