"""Under `--nodes`, the pools in a root module's Helm releases count."""

import shutil

import pytest

from tests.charts import CHARTS
from tests.manifests import deployment, node_pool

GROUP = 'resource "aws_eks_node_group" "system" {\ncluster_name = "c"\n}\n'
FILES = {
    "infra/main.tf": GROUP
    + f"""
resource "helm_release" "pools" {{
  name   = "pools"
  chart  = "./pools"
  values = [yamlencode({{ taint = "batch" }})]
}}
resource "helm_release" "other" {{
  name       = "other"
  repository = "{CHARTS}"
  chart      = "other"
}}
""",
    "infra/pools/Chart.yaml": "apiVersion: v2\nname: pools\nversion: 1.0.0",
    "infra/pools/values.yaml": "taint: default",
    "infra/pools/templates/pool.yaml": node_pool("batch", "KEY:NoSchedule", pool="batch").replace(
        "KEY", '"{{ .Values.taint }}"'
    ),
    "apps/job.yaml": deployment(nodeSelector={"pool": "batch"}),
}


def check(repo, *arguments):
    report = repo.run("check", "apps", "--nodes=infra", "--format=json", *arguments).json
    return report["findings"], [(g["kind"], g["path"]) for g in report["coverage"]["gaps"]]


@pytest.mark.skipif(not shutil.which("helm"), reason="helm is not on PATH")
def test_a_local_chart_is_rendered_with_the_values_of_its_release(repo):
    (finding,), gaps = check(repo.write(FILES))
    assert "its taint batch:NoSchedule is not tolerated" in finding["message"]
    assert gaps == []


def test_a_chart_that_is_not_rendered_is_a_gap(repo):
    gaps = [("template", "infra/pools/templates/pool.yaml")]
    assert check(repo.write(FILES), "--render=never") == ([], gaps)


def test_pools_in_the_values_of_a_chart_that_we_lack_are_a_gap(repo):
    values = 'values = [yamlencode({ resources = [{ kind = "NodePool" }] })]'
    body = f'name = "raw"\nrepository = "{CHARTS}"\nchart = "raw"\n{values}'
    repo.write({"infra/main.tf": GROUP + f'resource "helm_release" "raw" {{\n{body}\n}}\n'})
    _, gaps = check(repo.write({"apps/job.yaml": deployment()}))
    assert gaps == [("remote-chart", "infra/main.tf")]
