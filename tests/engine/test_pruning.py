"""Leaving out the renderings that cannot matter changes no finding."""

import shutil

import pytest

from placement_lint.render.deployers.argo.application_set import ApplicationSet
from placement_lint.render.kustomize.build import Build
from placement_lint.render.pruning import Pruning
from placement_lint.render.tasks import Tasks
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


APPLICATIONS = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: {0}}}
spec:
  generators:
    - list: {{elements: [{{folder: {0}}}, {{folder: gone}}]}}
  template:
    metadata: {{name: '{{{{folder}}}}'}}
    spec:
      destination: {{name: east, namespace: shop}}
      source: {{repoURL: 'https://example.com/shop.git', path: 'apps/{{{{folder}}}}'}}
"""
ARGO = {
    "argo/kustomization.yaml": "resources: [web.yaml, other.yaml, pools.yaml]\n",
    **{f"argo/{name}.yaml": APPLICATIONS.format(name) for name in ("web", "other", "pools")},
    **{f"apps/{n}/kustomization.yaml": "resources: [a.yaml]\n" for n in ("web", "other", "pools")},
    "apps/web/a.yaml": ON_GPU,
    "apps/other/a.yaml": ON_GPU,
    "apps/pools/a.yaml": node_pool("gpu", "a=b:NoSchedule"),
}


def watch(monkeypatch, kind, method, name):
    """The list to which each call of the method adds the name of its object."""
    calls, original = [], getattr(kind, method)
    monkeypatch.setattr(kind, method, lambda me, *a: calls.append(name(me)) or original(me, *a))
    return calls


@pytest.mark.parametrize(
    ("changed", "followed"),
    [
        ("apps/web/a.yaml", {"web", "pools"}),
        ("argo/other.yaml", {"web", "other", "pools"}),
        ("apps/pools/a.yaml", {"web", "other", "pools"}),
    ],
)
def test_a_hook_makes_only_the_applications_in_its_reach(repo, monkeypatch, changed, followed):
    made = watch(monkeypatch, ApplicationSet, "jobs", lambda one: one.document.name)
    arguments = ("check", "--format=json", "--no-cache", "--context=.", changed)
    pruned = repo.write(ARGO).run(*arguments).json
    assert set(made) == followed
    assert pruned["findings"]
    monkeypatch.setattr(Pruning, "is_out_of_reach", lambda *arguments: False)
    assert repo.run(*arguments).json == pruned


def test_an_override_file_is_in_the_reach_of_its_application(repo):
    repo.write({**ARGO, "apps/web/.argocd-source.yaml": "kustomize: {namePrefix: a-}\n"})
    result = repo.run("check", "--format=json", "--context=.", "apps/web/.argocd-source.yaml")
    assert result.json["coverage"]["workloads"] == 1


def test_the_second_step_renders_only_what_the_first_put_off(repo, monkeypatch):
    built = watch(monkeypatch, Build, "start", lambda job: job.site.label)
    early = {"early/kustomization.yaml": "resources: [a.yaml]\n", "early/a.yaml": ON_GPU}
    repo.write({**CHART, **OVERLAYS, **early}).run("check")
    assert built == ["early", "prod"]


def test_the_earlier_state_builds_only_what_the_change_went_into(repo, monkeypatch):
    repo.commit(ARGO).write({"apps/web/a.yaml": ON_GPU.replace("gpu", "cpu")})
    built = watch(monkeypatch, Build, "start", lambda job: job.entry)
    repo.run("check", "--since=HEAD", "--no-cache")
    again = [entry for entry in set(built) if built.count(entry) > 1]
    assert again == ["apps/web/kustomization.yaml"]


MOVED = "- {op: replace, path: /spec/template/spec/source/path, value: apps/other}\n"
PATCHING = "patches: [{path: patch.yaml, target: {name: web}}]\n"
EDITS = [
    {"apps/web/a.yaml": ON_GPU.replace("gpu", "cpu")},
    {"apps/pools/a.yaml": node_pool("gpu", "c=d:NoSchedule")},
    {"apps/web/kustomization.yaml": "resources: [a.yaml]\nnamePrefix: a-\n"},
    {"argo/web.yaml": APPLICATIONS.format("other")},
    {"argo/patch.yaml": MOVED},
    {"pools/values.yaml": "taints: [{key: a, effect: NoSchedule}]\n"},
]


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: next(iter(edit)))
def test_states_that_share_their_tasks_find_the_same(repo, monkeypatch, edit):
    argo = {
        "argo/kustomization.yaml": ARGO["argo/kustomization.yaml"] + PATCHING,
        "argo/patch.yaml": "- {op: add, path: /spec/goTemplate, value: false}\n",
    }
    repo.commit({**ARGO, **CHART, **argo}).write(edit)
    arguments = ("check", "--since=HEAD", "--format=json", "--min-severity=note")
    shared = repo.run(*arguments).json
    monkeypatch.setattr(Tasks, "hold_for", lambda *arguments: False)
    assert repo.run(*arguments).json == shared


def test_a_release_with_no_chart_and_no_values_joins_the_clusters_that_deploy_it(repo):
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web}\n"
    release += "spec: {chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: a}}}}\n"
    release += "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\n"
    release += "metadata: {name: a}\nspec: {url: 'https://example.invalid'}\n"
    sync = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\n"
    sync += "spec: {path: apps, sourceRef: {kind: GitRepository, name: flux-system}}\n"
    repo.write({"apps/web.yaml": release, "apps/kustomization.yaml": "resources: [web.yaml]\n"})
    for name in ("east", "west"):
        repo.write({f"clusters/{name}/apps.yaml": sync, f"clusters/{name}/p.yaml": node_pool("a")})
    repo.commit().write({"clusters/east/p.yaml": node_pool("a", "a=b:NoExecute")})
    (finding,) = repo.findings("--since=HEAD")
    assert (finding["path"], finding["clusters"]) == ("clusters/east/p.yaml", ["east"])
