"""A selected value that no pool has is a warning, unless something unread may declare it."""

import pytest

from tests.manifests import deployment, node_pool


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("main.tf", 'labels = { pool = "batch" }', "note"),
        ("prod.tfvars.json", '{"groups": {"labels": {"pool": "batch"}}}', "note"),
        ("pools/values.yaml", "nodePools:\n  - name: batch", "note"),
        ("a.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: {pools: batch}", "note"),
        ("a.yaml", "apiVersion: batch/v1\nkind: Job\nmetadata: {name: batch}", "warning"),
        ("a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: batch}", "warning"),
        ("values.yaml", "fullnameOverride: batch\nnamespace: batch", "warning"),
        ("flux.yaml", "postBuild:\n  substitute:\n    POOL: batch", "warning"),
        ("up.sh", "az aks nodepool update \\\n  --labels pool=batch", "note"),
        ("up.sh", "aws eks create-nodegroup --labels pool=batch", "note"),
        ("up.sh", "echo batch", "warning"),
        ("play.yaml", "- name: Wait for the batch node pool", "warning"),
        ("up.sh", "helm install batch ./chart", "warning"),
        ("up.sh", 'az aks nodepool add --name web\necho "nodepool add batch"', "warning"),
        ("index.ts", 'new eks.ManagedNodeGroup("batch", {});', "note"),
        ("jobs.py", 'queue = "batch"', "warning"),
        ("queues.tf", 'resource "aws_sqs_queue" "batch" {}', "warning"),
        ("README.md", "```sh\nkubectl label node a pool=batch\n```\n", "note"),
        ("README.md", "Run `kubectl label node a pool=batch`.", "warning"),
        ("b.yaml", node_pool("other", team="batch"), "warning"),
    ],
)
def test_where_else_the_value_occurs(repo, path, text, severity):
    web = deployment(nodeSelector={"pool": "batch"})
    repo.write({"pool.yaml": node_pool("general"), "web.yaml": web, path: text})
    assert repo.found("--select=no-eligible-node") == [f"web.yaml:17 {severity} no-eligible-node"]
    gaps = repo.run("check", "--format=json").json["coverage"]["gaps"]
    said = [gap["path"] for gap in gaps if "labelled batch" in gap["reason"]]
    assert said == ([path] if severity == "note" else [])


def test_the_gap_is_at_the_line_that_has_the_value(repo):
    guide = "# Nodes\n\n```sh\ncd infra\n```\n\n```sh\nkubectl label node a pool=batch\n```\n"
    web = deployment(nodeSelector={"pool": "batch"})
    repo.write({"pool.yaml": node_pool("general"), "web.yaml": web, "README.md": guide})
    (gap,) = repo.run("check", "--format=json").json["coverage"]["gaps"]
    assert (gap["kind"], gap["path"], gap["line"]) == ("not-evaluated", "README.md", 8)


@pytest.mark.parametrize(
    ("user", "severity"),
    [
        ('output "later" { value = local.labels }', "warning"),
        ('module "eks" {\n source = "acme/eks/aws"\n node_groups = local.labels\n}', "note"),
    ],
)
def test_terraform_counts_only_where_a_part_was_not_evaluated(repo, user, severity):
    terraform = """
    locals { labels = { pool = "batch" } }
    resource "aws_eks_node_group" "general" {
      node_group_name = "general"
      labels          = { pool = "general" }
    }
    """
    web = deployment(nodeSelector={"pool": "batch"})
    repo.write({"main.tf": terraform + user, "web.yaml": web})
    assert repo.found("--select=no-eligible-node") == [f"web.yaml:17 {severity} no-eligible-node"]
