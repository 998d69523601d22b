"""Leaving out the renderings that cannot matter changes no finding."""

import shutil

import pytest

from placement_lint.render.pruning import Pruning
from tests.manifests import ON_GPU, deployment, node_pool

pytestmark = pytest.mark.skipif(
    not (shutil.which("kustomize") and shutil.which("helm")), reason="needs kustomize and helm"
)

POOL = node_pool("gpu").replace("name: gpu", "name: {{ .Release.Name }}")
CHART = {
    "pools/Chart.yaml": "apiVersion: v2\nname: pools\nversion: 1.0.0\n",
    "pools/values.yaml": "taints: []\n",
    "pools/templates/pool.yaml": POOL.replace("taints: []", "taints: {{ toJson .Values.taints }}")
    + "  limits: {cpu: 8}\n",
}
HUNGRY = deployment(containers=[{"name": "a", "image": "a", "resources": {"requests": {"cpu": 2}}}])
OVERLAYS = {
    "base/web.yaml": HUNGRY,
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "prod/kustomization.yaml": "resources: [../base]\nreplicas: [{name: web, count: 7}]\n",
}


def test_an_overlay_matters_once_a_chart_has_given_pools(repo):
    (workload,) = (
        repo.write({**CHART, **OVERLAYS}).run("explain", "--format=json").json["workloads"]
    )
    assert workload["replicas"]["wanted"] == 7


def test_a_hook_on_the_values_of_pools_judges_every_root(repo):
    tainted = {"pools/values.yaml": "taints: [{key: a, effect: NoSchedule}]\n"}
    patch = "patches: [{path: on-gpu.yaml}]\nresources: [../base]\n"
    repo.write({**CHART, **OVERLAYS, **tainted})
    repo.write({"prod/on-gpu.yaml": ON_GPU, "prod/kustomization.yaml": patch})
    (finding,) = repo.findings("--context=.", "pools/values.yaml")
    assert (finding["rule"], finding["renderings"]) == ("no-eligible-node", ["prod"])


@pytest.mark.parametrize("pools", [{}, CHART, {"pool.yaml": node_pool("gpu", "a=b:NoSchedule")}])
@pytest.mark.parametrize("flags", [[], ["--context=.", "base/web.yaml"]])
def test_rendering_everything_finds_the_same(repo, monkeypatch, pools, flags):
    arguments = ("--min-severity=note", "--complete-inventory", "--no-cache", *flags)
    pruned = repo.write({**pools, **OVERLAYS, "other/web.yaml": ON_GPU}).findings(*arguments)
    monkeypatch.setattr(Pruning, "matters", lambda *arguments: True)
    assert repo.findings(*arguments) == pruned
