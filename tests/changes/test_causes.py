"""Where `--since` reports a workload that a change strands."""

import shutil

import pytest

from tests import manifests
from tests.manifests import ON_GPU, TAINTED_GPU, deployment, documents, node, node_pool

GPU, GENERAL = node_pool("gpu"), node_pool("general")
SINCE = ("--since", "HEAD")
TOLERATION = {"key": "dedicated", "operator": "Exists"}
VALUES = "worker:\n  nodeSelector:\n    pool: gpu\n"
needs_kustomize = pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")


def written_at(repo, place):
    return repo.read(place["path"]).splitlines()[place["line"] - 1].strip()


def related(finding):
    return [f"{place['path']}:{place['line']}" for place in finding["related"]]


def test_a_new_taint_is_reported_at_the_taint(repo):
    repo.commit({"pools.yaml": GPU, "web.yaml": ON_GPU}).write({"pools.yaml": TAINTED_GPU})
    (finding,) = repo.findings(*SINCE)
    assert (finding["path"], finding["line"], finding["severity"]) == ("pools.yaml", 12, "warning")
    assert finding["message"].startswith("Deployment shop/web fits no known node.")
    assert finding["remedy"].startswith("Undo the change, or edit web.yaml:17. If it belongs on")
    assert related(finding) == ["web.yaml:17"]
    assert repo.found(*SINCE, "--complete-inventory") == ["pools.yaml:12 error no-eligible-node"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("pool: gpu", "pool: accelerated"), ("pool: gpu", "tier: gpu"), ("Prefer", "")],
)
def test_a_changed_label_or_effect_is_reported_at_its_line(repo, old, new):
    pool = node_pool("gpu", "dedicated=ml:PreferNoSchedule")
    repo.commit({"pools.yaml": pool, "web.yaml": ON_GPU})
    (finding,) = repo.write({"pools.yaml": pool.replace(old, new)}).findings(*SINCE)
    assert (finding["path"], finding["severity"]) == ("pools.yaml", "warning")
    assert written_at(repo, finding) == (new or "effect: NoSchedule")
    assert "web.yaml:17" in related(finding)


def test_a_removed_line_is_reported_at_the_one_above(repo):
    on_ssd = deployment(nodeSelector={"disk": "ssd"})
    repo.commit({"pools.yaml": node_pool("gpu", disk="ssd"), "web.yaml": on_ssd})
    (finding,) = repo.write({"pools.yaml": GPU}).findings(*SINCE)
    assert (finding["path"], written_at(repo, finding)) == ("pools.yaml", "pool: gpu")


def test_a_removed_toleration_is_reported_where_it_stood(repo):
    tolerant = deployment(nodeSelector={"pool": "gpu"}, hostPID=True, tolerations=[TOLERATION])
    repo.commit({"pools.yaml": TAINTED_GPU, "web.yaml": tolerant})
    repo.write({"web.yaml": deployment(nodeSelector={"pool": "gpu"}, hostPID=True)})
    assert repo.found(*SINCE) == ["web.yaml:18 warning no-eligible-node"]


def test_a_pool_removed_from_a_file_is_reported_there(repo):
    repo.commit({"pools.yaml": documents(GENERAL, GPU), "web.yaml": ON_GPU})
    repo.write({"pools.yaml": GENERAL})
    assert repo.found(*SINCE) == [f"pools.yaml:{GENERAL.count(chr(10))} warning no-eligible-node"]


@pytest.mark.parametrize("others", [{}, {"general.yaml": GENERAL}], ids=["last", "one of two"])
def test_a_deleted_file_is_named_at_the_victim(repo, others):
    repo.commit({"gpu.yaml": GPU, "web.yaml": ON_GPU, **others}).git("rm", "gpu.yaml")
    (finding,) = repo.findings(*SINCE)
    assert (finding["path"], finding["line"], finding["severity"]) == ("web.yaml", 17, "warning")
    assert finding["message"].endswith("The change deletes gpu.yaml.")


def test_a_cluster_that_loses_its_last_pool_does_not_borrow_its_neighbours(repo):
    for name in ("prod", "staging"):
        repo.write({f"clusters/{name}/pool.yaml": GPU, f"clusters/{name}/web.yaml": ON_GPU})
    repo.commit().git("rm", "clusters/prod/pool.yaml")
    assert repo.found(*SINCE) == ["clusters/prod/web.yaml:17 warning no-eligible-node"]


def test_each_victim_of_one_line_is_named(repo):
    names = ["api", "web", "worker"]
    workloads = documents(*(deployment(name, nodeSelector={"pool": "gpu"}) for name in names))
    repo.commit({"pools.yaml": GPU, "apps.yaml": workloads}).write({"pools.yaml": TAINTED_GPU})
    findings = repo.findings(*SINCE)
    assert [(f["line"], f["message"].split()[1]) for f in findings] == [
        (12, f"shop/{name}") for name in names
    ]
    assert len({finding["fingerprint"] for finding in findings}) == 3


@pytest.mark.parametrize(
    "victim", [{"values.yaml": VALUES}, {"web.yaml": deployment()}], ids=["values", "no selector"]
)
def test_losing_the_last_pool_is_a_warning_where_no_rule_would_give_one(repo, victim):
    repo.commit({"pools.yaml": GPU, **victim})
    repo.write({"pools.yaml": TAINTED_GPU.replace("pool: gpu", "tier: gpu").replace("gpu", "ml")})
    assert repo.found() == []
    (finding,) = repo.findings(*SINCE)
    assert (finding["path"], finding["severity"]) == ("pools.yaml", "warning")
    assert finding["related"][0]["path"] in victim


def test_a_rule_that_is_off_or_ignored_stays_so(repo):
    comment = "  # placement-lint: ignore[no-eligible-node] drained\n"
    repo.commit({"pools.yaml": GPU, "web.yaml": deployment()}).write({"pools.yaml": TAINTED_GPU})
    assert repo.found(*SINCE, "--ignore", "no-eligible-node") == []
    repo.write({"pools.yaml": TAINTED_GPU.replace("NoSchedule\n", f"NoSchedule{comment}")})
    assert [f for f in repo.found(*SINCE, "--min-severity", "note") if "leftover" not in f] == []
    repo.write({"pools.yaml": TAINTED_GPU})
    repo.write({"web.yaml": deployment().replace("    spec:\n", f"    spec:{comment}")})
    assert repo.found(*SINCE) == []


def test_a_changed_default_selector_is_reported_at_the_namespace(repo):
    namespace = """
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop
          annotations:
            scheduler.alpha.kubernetes.io/node-selector: pool=gpu
        """
    repo.commit({"pools.yaml": GPU, "web.yaml": deployment(), "ns.yaml": namespace})
    repo.write({"ns.yaml": namespace.replace("=gpu", "=cpu")})
    assert repo.found(*SINCE) == ["ns.yaml:6 warning no-eligible-node"]


def test_more_replicas_are_reported_at_their_number(repo):
    containers = [{"name": "main", "image": "app:1", "ports": [{"hostPort": 80}]}]
    repo.commit({"nodes.yaml": node("a"), "web.yaml": deployment(containers=containers)})
    repo.write({"web.yaml": deployment(replicas=2, containers=containers)})
    found = repo.found(*SINCE, "--nodes", "nodes.yaml")
    assert found == ["web.yaml:7 warning replicas-do-not-fit"]


@needs_kustomize
@pytest.mark.parametrize(
    ("resources", "line"),
    [("- web.yaml\n- general.yaml\n", 4), ("- web.yaml\n- general.yaml\n- gpu.yaml\n", 7)],
    ids=["drops the pool", "adds a patch"],
)
def test_a_kustomization_entry_is_reported_at_its_line(repo, resources, line):
    patch = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: gpu}
        spec: {template: {spec: {taints: [{key: dedicated, effect: NoSchedule}]}}}
        """
    head = "namespace: shop\nresources:\n"
    listing = head + "- web.yaml\n- general.yaml\n- gpu.yaml\n"
    repo.write({"web.yaml": ON_GPU, "gpu.yaml": GPU, "general.yaml": GENERAL})
    repo.write({"taint/kustomization.yaml": "kind: Component\npatches: [{path: patch.yaml}]\n"})
    repo.commit({"kustomization.yaml": listing, "taint/patch.yaml": patch})
    if "gpu" in resources:
        resources += "components:\n- taint\n"
    else:
        # A pool that nothing deploys would still be read where it lies.
        repo.write({".placement-lint.yaml": "clusters: {prod: {paths: [kustomization.yaml]}}\n"})
        repo.commit()
    repo.write({"kustomization.yaml": head + resources})
    assert repo.found(*SINCE) == [f"kustomization.yaml:{line} warning no-eligible-node"]


@pytest.mark.skipif(not shutil.which("helm"), reason="needs helm")
def test_a_changed_value_names_each_workload_that_reads_it(repo):
    def template(name):
        text = deployment(name, nodeSelector={"pool": "gpu"})
        return text.replace("pool: gpu", "{{- toYaml .Values.nodeSelector | nindent 8 }}")

    repo.write({f"chart/templates/{name}.yaml": template(name) for name in ("api", "web")})
    repo.write({"chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n"})
    repo.commit({"pools.yaml": GPU, "chart/values.yaml": "nodeSelector:\n  pool: gpu\n"})
    findings = repo.write({"chart/values.yaml": "nodeSelector:\n  pool: cpu\n"}).findings(*SINCE)
    assert [(f["path"], f["line"], f["related"][0]["path"]) for f in findings] == [
        ("chart/values.yaml", 2, f"chart/templates/{name}.yaml") for name in ("api", "web")
    ]


def test_fixes_follow_what_is_new(repo):
    old = deployment("old", nodeSelector={"spot": True}, tolerations=[TOLERATION])
    repo.commit({"pools.yaml": GPU, "web.yaml": ON_GPU, "old.yaml": old})
    repo.write({"pools.yaml": TAINTED_GPU})
    assert repo.run("check", *SINCE, "--fix", "--unsafe-fixes").status == 0
    assert "key: dedicated" in repo.read("web.yaml")
    assert repo.read("old.yaml") == old


def test_a_label_value_that_leaves_terraform_is_reported_there(repo):
    terraform = 'labels = {\n  pool = "gpu"\n}\n'
    repo.commit({"pools.yaml": GENERAL, "web.yaml": ON_GPU, "main.tf": terraform})
    repo.write({"main.tf": terraform.replace("gpu", "ml")})
    assert repo.found(*SINCE) == ["main.tf:2 warning no-eligible-node"]
    (repo.path / "main.tf").unlink()
    assert repo.findings(*SINCE)[0]["message"].endswith("The change deletes main.tf.")


def test_a_workload_of_no_cluster_is_not_stranded_by_the_last_one_left(repo):
    repo.write({"prod/pool.yaml": GENERAL, "dev/pool.yaml": GENERAL})
    repo.commit({"web.yaml": ON_GPU}).git("rm", "dev/pool.yaml")
    assert repo.found() == ["web.yaml:17 warning no-eligible-node"]
    assert repo.found(*SINCE) == []


def test_a_line_that_strands_many_is_one_finding_that_names_them_all(repo):
    apps = {
        f"{name}.yaml": manifests.deployment(name, nodeSelector={"pool": "gpu"}) for name in "abcde"
    }
    repo.commit({"pool.yaml": manifests.node_pool("gpu"), **apps})
    (finding,) = repo.write({"pool.yaml": manifests.TAINTED_GPU}).findings("--since", "HEAD")
    assert finding["path"] == "pool.yaml"
    assert finding["message"].endswith("This line does the same to 4 more workloads.")
    assert [place["path"] for place in finding["related"]] == list(apps)
