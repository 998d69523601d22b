"""Terraform's environments as clusters, and the workloads that join them."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import placement_lint

ROOT = """
    variable "taints" { default = [] }
    variable "token" { default = "" }
    resource "aws_eks_cluster" "this" { name = "shop" }
    resource "aws_eks_node_group" "batch" {
      cluster_name = aws_eks_cluster.this.name
      labels       = { pool = "batch" }
      dynamic "taint" {
        for_each = var.taints
        content {
          key    = taint.value.key
          effect = "NO_SCHEDULE"
        }
      }
    }
"""
CLEAN, TAINTED = "taints = []\n", 'token = "s3cret"\ntaints = [{ key = "only", x = "s3cret" }]\n'
JOB = """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: job}
    spec:
      template:
        spec:
          containers: [{name: job, image: job}]
          nodeSelector: {pool: batch}
"""
INFRA = {"infra/main.tf": ROOT, "envs/prod.tfvars": TAINTED, "envs/dev.tfvars": CLEAN}


def clusters(repo, *arguments):
    found = repo.run("nodes", "--format", "json", *arguments).json["clusters"]
    return {one["name"]: [pool["name"] for pool in one["pools"]] for one in found}


def test_workloads_join_by_the_name_of_the_environment(repo):
    repo.write(INFRA | {"apps/production/job.yaml": JOB, "apps/dev/job.yaml": JOB})
    (finding,) = repo.findings()
    assert (finding["path"], finding["severity"]) == ("apps/production/job.yaml", "warning")
    assert [(at["path"], at["line"]) for at in finding["related"]] == [("envs/prod.tfvars", 2)]


def test_a_var_file_is_quoted_only_where_it_is_at_fault(repo):
    repo.write(
        INFRA | {"prod/job.yaml": JOB, "envs/prod.tfvars": 'taints = [{ key = "only" }] # s3cret'}
    )
    assert "s3cret" not in repo.run("check").out


def test_where_it_is_not_plain_the_gap_has_the_config(repo):
    repo.write(INFRA | {"apps/job.yaml": JOB})
    (gap,) = repo.run("check", "--format", "json").json["coverage"]["gaps"]
    assert gap["kind"] == "no-nodes"
    repo.write({".placement-lint.yaml": re.search("`(clusters: .*)`", gap["remedy"])[1]})
    result = repo.run("check", "--format", "json").json
    assert [finding["clusters"] for finding in result["findings"]] == [["prod"]]
    assert result["coverage"]["gaps"] == []


def test_a_lone_cluster_takes_all_but_another_environments(repo):
    files = {"infra/main.tf": ROOT, "infra/prod.tfvars": TAINTED}
    repo.write(files | {"apps/job.yaml": JOB, "apps/staging/job.yaml": JOB})
    assert repo.found() == ["apps/job.yaml:8 warning no-eligible-node"]


def test_several_clusters_in_one_root(repo):
    root = """
        module "east" {
          source = "./cluster"
          name   = "east"
        }
        module "west" {
          source = "./cluster"
          name   = "west"
        }
        resource "azurerm_kubernetes_cluster_node_pool" "gpu" {
          kubernetes_cluster_id = module.west.id
        }
    """
    module = """
        variable "name" {}
        resource "azurerm_kubernetes_cluster" "this" {
          name = var.name
          default_node_pool { name = "system" }
        }
        output "id" { value = azurerm_kubernetes_cluster.this.id }
    """
    repo.write({"main.tf": root, "cluster/main.tf": module})
    assert clusters(repo) == {"east": ["system"], "west": ["gpu", "system"]}


def test_another_root_and_karpenter_add_pools_to_a_cluster(repo):
    more = 'resource "aws_eks_node_group" "gpu" { cluster_name = "shop" }'
    pool = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: spot}
        spec: {template: {spec: {requirements: [], nodeClassRef: {kind: EC2NodeClass}}}}
    """
    repo.write({"eks/main.tf": ROOT, "gpu/main.tf": more, "apps/pool.yaml": pool})
    assert list(clusters(repo).values()) == [["batch", "gpu", "spot"]]


@pytest.fixture
def checkouts(repo, monkeypatch):
    """The manifests in `repo/apps`, which is the working directory; Terraform in `repo/ops`."""
    repo.write({f"ops/{name}": text for name, text in INFRA.items()} | {"apps/job.yaml": JOB})
    for name in ("ops", "apps"):
        monkeypatch.chdir(repo.path / name)
        repo.git("init", "--initial-branch", "main")
        repo.git("add", "--all")
        repo.git("commit", "--message", "Start")
    return repo


def test_nodes_from_another_checkout(checkouts):
    nodes = ("--nodes", "../ops/infra")
    assert checkouts.found(*nodes, "--var-file", "../ops/envs/dev.tfvars") == []
    prod = (*nodes, "--var-file", "../ops/envs/prod.tfvars")
    assert checkouts.found(*prod) == ["job.yaml:8 warning no-eligible-node"]
    assert checkouts.found(*prod, "--complete-inventory") == ["job.yaml:8 error no-eligible-node"]
    assert list(clusters(checkouts, *nodes)) == ["dev", "prod"]
    result = placement_lint.check(nodes="../ops/infra", var_file="../ops/envs/prod.tfvars")
    assert len(result.findings) == 1


def test_a_config_names_the_environment(checkouts):
    entry = {"paths": ["{cluster}/**"], "nodes": ["../ops/infra"]}
    entry["var-files"] = ["../ops/envs/{cluster}.tfvars"]
    config = json.dumps({"clusters": {"{cluster}": entry}})
    files = {"apps/prod/job.yaml": JOB, "apps/dev/job.yaml": JOB}
    checkouts.write(files | {"apps/.placement-lint.yaml": config})
    assert checkouts.found() == ["prod/job.yaml:8 warning no-eligible-node"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--nodes ../ops/infra --var-file gone.tfvars", "gone.tfvars: it cannot be opened"),
        ("--nodes ../ops/envs/dev.tfvars", "is a var file"),
        ("--var-file ../ops/envs/dev.tfvars", "--nodes"),
    ],
)
def test_mistaken_arguments(checkouts, arguments, message):
    outcome = checkouts.run("check", *arguments.split())
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize(
    ("here", "arguments", "path"),
    [
        ("apps", ". --nodes ../ops/infra --var-file ../ops/envs/dev.tfvars", "../ops/envs"),
        ("ops", "../apps --nodes infra --var-file envs/dev.tfvars", "envs"),
    ],
)
def test_since_follows_terraform_in_either_checkout(checkouts, monkeypatch, here, arguments, path):
    monkeypatch.chdir(checkouts.path / here)
    assert checkouts.found("--since", "HEAD", *arguments.split()) == []
    checkouts.write({"ops/envs/dev.tfvars": TAINTED})
    assert checkouts.found("--since", "HEAD", *arguments.split()) == [
        f"{path}/dev.tfvars:2 warning no-eligible-node"
    ]


def test_a_workspace(repo):
    root = ROOT.replace("var.taints", 'terraform.workspace == "live" ? [{ key = "only" }] : []')
    repo.write({"infra/main.tf": root, "job.yaml": JOB})
    assert repo.found("--workspace", "test") == []
    assert repo.found("--workspace", "live") == ["job.yaml:8 warning no-eligible-node"]


def counted(count):
    """A tainted group that exists only where `count` says so."""
    root = ROOT.replace("var.taints", '[{ key = "only" }]')
    root = root.replace("labels  ", f"count = {count}\n      labels")
    root += '    locals { is_ci = terraform.workspace == "ci" }\n    locals { none = { live = 0 } }'
    return {"main.tf": root, "job.yaml": JOB}


@pytest.mark.parametrize(
    "count",
    [
        "local.is_ci ? 0 : 1",
        'contains(["live", "test"], terraform.workspace) ? 0 : 1',
        "lookup(local.none, terraform.workspace, 1)",
    ],
)
def test_a_pool_that_only_other_workspaces_have(repo, count):
    assert repo.write(counted(count)).found() == ["job.yaml:8 warning no-eligible-node"]
    assert repo.found("--workspace", "ci" if "ci" in count else "live") == []


@pytest.mark.parametrize(
    "count",
    [
        'startswith(terraform.workspace, "pr-") ? 1 : 0',
        'upper(terraform.workspace) != "CI" ? 1 : 0',
    ],
)
def test_a_pool_that_other_workspaces_may_have_is_a_gap(repo, count):
    out = repo.write(counted(count)).run("check", "--format", "json")
    assert out.json["findings"] == []
    assert "Name the workspace with `--workspace`" in out.out


def test_the_hooks_see_a_new_taint(repo):
    repo.commit({"infra/main.tf": ROOT, "infra/terraform.tfvars": CLEAN, "job.yaml": JOB})
    repo.write({"infra/terraform.tfvars": TAINTED})
    assert repo.found("--since", "HEAD") == ["infra/terraform.tfvars:2 warning no-eligible-node"]
    assert repo.found("--context", ".", "infra/terraform.tfvars") == [
        "job.yaml:8 warning no-eligible-node"
    ]


@pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")
@pytest.mark.parametrize("nodes", [(), ("--nodes", "infra")])
def test_a_hook_on_a_var_file_renders_the_workloads(repo, nodes):
    plain = JOB.replace("nodeSelector: {pool: batch}", "")
    patch = "- {op: add, path: /spec/template/spec/nodeSelector, value: {pool: batch}}"
    overlay = {"resources": ["job.yaml"], "patches": [{"patch": patch, "target": {"name": "job"}}]}
    files = {"apps/job.yaml": plain, "apps/kustomization.yaml": json.dumps(overlay)}
    repo.commit(files | {"infra/main.tf": ROOT, "infra/terraform.tfvars": TAINTED})
    found = repo.found("--context", ".", "infra/terraform.tfvars", *nodes)
    assert found == ["apps/kustomization.yaml:1 warning no-eligible-node"]


def test_splitting_a_root_into_environments_strands_nothing(repo):
    repo.commit({"infra/main.tf": ROOT, "job.yaml": JOB})
    repo.write({"infra/prod.tfvars": CLEAN, "infra/dev.tfvars": CLEAN})
    assert repo.found("--since", "HEAD") == []


def test_a_pool_that_a_variable_switches_off(repo):
    root = ROOT.replace("cluster_name =", "count = var.on ? 1 : 0\n cluster_name =")
    root += 'variable "on" {}\nresource "aws_eks_node_group" "rest" { labels = { pool = "rest" } }'
    repo.commit({"infra/main.tf": root, "infra/terraform.tfvars": "on = true\n", "job.yaml": JOB})
    repo.write({"infra/terraform.tfvars": "on = false\n"})
    assert repo.found("--since", "HEAD") == ["infra/terraform.tfvars:1 warning no-eligible-node"]
    repo.write({"infra/terraform.tfvars": "\n"})
    assert repo.found("--since", "HEAD") == []


def test_given_terraform_brings_the_karpenter_pools_that_it_deploys(checkouts):
    pool = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata:
          name: ${name}
        spec: {template: {spec: {requirements: [], nodeClassRef: {kind: EC2NodeClass}}}}
    """
    manifest = """resource "kubectl_manifest" "pool" {
      yaml_body = templatefile("pool.yaml", { name = "spot" })
    }"""
    checkouts.write({"ops/infra/pool.yaml": pool, "ops/infra/karpenter.tf": manifest})
    assert clusters(checkouts, "--nodes", "../ops/infra") == {
        "dev": ["batch", "spot"],
        "prod": ["batch", "spot"],
    }


def test_pools_of_no_plain_cluster_keep_the_workloads_beside_them(repo):
    pool = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: spot}
        spec: {template: {spec: {requirements: [], nodeClassRef: {kind: EC2NodeClass}}}}
    """
    repo.write(INFRA | {"apps/pool.yaml": pool, "apps/job.yaml": JOB})
    assert repo.run("check", "--format", "json").json["coverage"]["with_nodes"] == 1


def test_a_name_that_several_clusters_have_is_no_sign_of_any(repo):
    repo.write(INFRA | {"shop/job.yaml": JOB})
    assert repo.run("check", "--format", "json").json["coverage"]["with_nodes"] == 0


def test_what_terraform_deploys_follows_its_provider(repo):
    root = """
        resource "google_container_cluster" "NAME" {
          name = "NAME"
          node_pool {
            name = "p"
            node_config { labels = { pool = "NAME-pool" } }
          }
        }
        provider "kubernetes" {
          alias = "NAME"
          host  = "https://${google_container_cluster.NAME.endpoint}"
        }
        resource "kubernetes_pod_v1" "NAME" {
          provider = kubernetes.NAME
          metadata { name = "NAME" }
          spec {
            node_selector = { pool = "east-pool" }
            container { name = "c" }
          }
        }
    """
    repo.write({f"{name}.tf": root.replace("NAME", name) for name in ("east", "west")})
    assert [(f["path"], f["clusters"]) for f in repo.findings()] == [("west.tf", ["west"])]


def test_a_tree_with_no_terraform_loads_none_of_its_code(repo):
    repo.write({"job.yaml": JOB, ".placement-lint.yaml": "clusters: {a: {paths: [.]}}"})
    program = "import sys, placement_lint; placement_lint.check(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in loaded if "terraform" in name or "tree_sitter" in name] == [
        "placement_lint.engine.terraform"
    ]


@pytest.mark.skipif(not shutil.which("kustomize"), reason="kustomize is not on PATH")
@pytest.mark.parametrize("has_pools", [False, True])
def test_an_overlay_of_another_clusters_files_joins_its_own_cluster(repo, has_pools):
    release = """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: job}
        spec: {chart: {spec: {chart: job}}, values: {nodeSelector: {pool: batch}}}
    """
    pool = """
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata: {name: spot}
        spec: {template: {spec: {requirements: [], nodeClassRef: {kind: EC2NodeClass}}}}
    """
    files = {"k8s/prod/job.yaml": release, "tools/job.yaml": JOB.replace("batch", "x")}
    files["k8s/prod/kustomization.yaml"] = "resources: [job.yaml]"
    files["k8s/dev/kustomization.yaml"] = "resources: [../prod]\nnamespace: dev"
    for name in ("dev", "prod"):
        sync = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization"}
        spec = {"path": f"k8s/{name}", "sourceRef": {"kind": "GitRepository", "name": "own"}}
        files[f"k8s/{name}/flux/sync.yaml"] = json.dumps(sync | {"spec": spec})
        files |= {f"k8s/{name}/pool.yaml": pool} if has_pools else {}

    def workloads():
        found = placement_lint.check().clusters
        return {cluster.name: cluster.workloads for cluster in found}

    gaps = repo.write(INFRA | files).run("check", "--format", "json").json["coverage"]["gaps"]
    assert workloads() == {"dev": 1, "prod": 1, "": 1}
    repo.write({".placement-lint.yaml": re.search("`(clusters: .*)`", gaps[0]["remedy"])[1]})
    assert workloads() == {"dev": 2, "prod": 2}


def test_a_root_does_not_join_every_cluster_of_its_environment(repo):
    release = 'resource "helm_release" "web" { chart = "oci://example.test/web" }'
    files = {f"dev/{c}/main.tf": ROOT.replace("shop", c) for c in ("east", "west")}
    repo.write(files | {"prod/main.tf": ROOT, "dev/laptop/main.tf": release})
    assert [one.name for one in placement_lint.check().clusters if one.workloads] == [""]


def test_an_add_on_does_not_join_the_cluster_of_another_root(repo):
    aws = """
    variable "name" {}
    resource "aws_eks_cluster" "main" { name = var.name }
    resource "aws_eks_addon" "dns" {
      cluster_name         = aws_eks_cluster.main.name
      addon_name           = "coredns"
      configuration_values = jsonencode({ nodeSelector = { pool = "system" } })
    }
    """
    azure = 'resource "azurerm_kubernetes_cluster" "c" {\n  default_node_pool { name = "a" }\n}\n'
    repo.write({"aws/main.tf": aws, "azure/main.tf": azure})
    coverage = repo.run("check", "--format=json").json["coverage"]
    assert (coverage["workloads"], coverage["with_nodes"]) == (1, 0)
    assert "the workloads in aws join no known cluster" in [g["reason"] for g in coverage["gaps"]]


def test_pools_with_no_workload_are_summed_up(repo):
    pool = 'resource "aws_eks_node_group" "g" { node_group_name = "g" }\n'
    assert repo.write({"main.tf": pool}).run("check").out.splitlines() == [
        "No errors or warnings.",
        "Read 1 file, and saw no workload.",
        "Nodes: 1 node group from main.tf (partial inventory).",
    ]


@pytest.mark.parametrize(
    ("folder", "pool", "is_judged"),
    [("demos", "general", False), ("demos", "nowhere", True), ("learning", "general", True)],
)
def test_a_guess_gives_way_to_the_cluster_that_has_the_pool(repo, folder, pool, is_judged):
    files = {"platform/demos/learning/main.tf": ROOT.replace("shop", "lab")}
    files["platform/core/main.tf"] = ROOT.replace("batch", "general")
    repo.write(files | {f"{folder}/job.yaml": JOB.replace("batch", pool)})
    result = repo.run("check", "--format", "json").json
    assert [f["rule"] for f in result["findings"]] == ["no-eligible-node"] * is_judged
    assert result["coverage"]["with_nodes"] == is_judged
