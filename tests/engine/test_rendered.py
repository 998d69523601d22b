"""Findings, fixes and changes that pass through the real kustomize and helm."""

import errno
import os
import shutil

import pytest

from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, node_pool, taint, yaml

pytestmark = pytest.mark.skipif(
    not (shutil.which("kustomize") and shutil.which("helm")), reason="needs kustomize and helm"
)

SINCE = ("--since", "HEAD")
TOLERANT = deployment(nodeSelector={"pool": "gpu"}, tolerations=[taint("dedicated=ml:NoSchedule")])
POOLS = {"gpu.yaml": TAINTED_GPU, "general.yaml": node_pool("general")}
READS_TOLERATIONS = """\
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
"""
READS_SELECTOR = "      nodeSelector:\n        {{- toYaml .Values.nodeSelector | nindent 8 }}\n"


def chart(spec, values, folder="chart"):
    return {
        f"{folder}/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
        f"{folder}/templates/web.yaml": deployment("{{ .Release.Name }}").replace('"', "") + spec,
        f"{folder}/values.yaml": values,
    }


def overlay(operation):
    patches = [{"target": {"kind": "Deployment"}, "patch": yaml([operation])}]
    return {
        "base/kustomization.yaml": "resources: [web.yaml]",
        "base/web.yaml": TOLERANT,
        "prod/kustomization.yaml": yaml({"resources": ["../base"], "patches": patches}),
    }


def test_a_release_has_the_name_that_deploys_it(repo):
    source = {"path": "charts/web", "helm": {"releaseName": "checkout"}}
    top = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"source": source}}
    repo.write({"app.yaml": yaml(top), **chart("", "{}", "charts/web"), **POOLS})
    (workload,) = repo.run("explain", ".", "--format=json").json["workloads"]
    assert workload["name"] == "checkout"


def test_the_value_that_supplies_a_typo_does_not_excuse_it(repo):
    repo.write(POOLS | chart("      nodeSelector: {pool: {{ .Values.pool }}}\n", "pool: genral"))
    assert repo.found() == ["chart/values.yaml:1 warning no-eligible-node"]


def test_a_short_nindent(repo):
    repo.write(chart(READS_SELECTOR.replace("8", "6"), "nodeSelector: {pool: gpu}"))
    (finding,) = repo.findings()
    assert (finding["rule"], finding["path"]) == ("misplaced-field", "chart/templates/web.yaml")
    assert finding["remedy"] == "Move it to spec.template.spec.nodeSelector.pool."


def test_a_toleration_is_added_in_the_layer_that_selects(repo):
    defaults = "nodeSelector: {}\ntolerations: []\n"
    repo.write(POOLS | chart(READS_SELECTOR + READS_TOLERATIONS, defaults))
    repo.write({"chart/values-prod.yaml": "nodeSelector:\n  pool: gpu\n"})
    assert repo.run("check", "--unsafe-fixes").status == 0
    assert "tolerations:\n  - key: dedicated" in repo.read("chart/values-prod.yaml")
    assert repo.read("chart/values.yaml") == defaults


def test_a_json_patch_that_removes_a_toleration(repo):
    repo.write(POOLS | overlay({"op": "remove", "path": "/spec/template/spec/tolerations/0"}))
    (finding,) = repo.findings()
    assert finding["rule"] == "patch-drops-toleration"
    assert finding["path"] == "prod/kustomization.yaml"


def test_a_json_patch_that_alters_a_toleration_is_its_source(repo):
    path = "/spec/template/spec/tolerations/0/value"
    (finding,) = repo.write(
        POOLS | overlay({"op": "replace", "path": path, "value": "x"})
    ).findings()
    assert [place["path"] for place in finding["related"]] == [
        "gpu.yaml",
        "prod/kustomization.yaml",
    ]


@pytest.mark.parametrize("entry", ["gpu/pool.yaml", "gpu"])
def test_a_pool_that_is_no_longer_listed_is_gone(repo, entry):
    kept = "resources:\n  - general.yaml\n  - web.yaml\n"
    repo.write({"gpu/kustomization.yaml": "resources: [pool.yaml]"} if entry == "gpu" else {})
    repo.write({"gpu/pool.yaml": node_pool("gpu"), "general.yaml": node_pool("general")})
    repo.commit({"web.yaml": ON_GPU, "kustomization.yaml": f"{kept}  - {entry}\n"})
    repo.write({"kustomization.yaml": kept})
    assert repo.found(*SINCE) == ["kustomization.yaml:3 warning no-eligible-node"]


def test_a_template_that_stops_reading_tolerations(repo):
    values = "nodeSelector: {pool: gpu}\ntolerations: [{key: dedicated, operator: Exists}]"
    repo.commit(POOLS | chart(READS_SELECTOR + READS_TOLERATIONS, values))
    repo.write(chart(READS_SELECTOR + READS_TOLERATIONS.replace("Values.t", "Values.podT"), values))
    assert "chart/templates/web.yaml:21 warning no-eligible-node" in repo.found(*SINCE)


def test_a_pool_that_a_chart_no_longer_makes(repo):
    template = "{{- range .Values.pools }}\n---\n" + node_pool("NAME") + "{{- end }}\n"
    files = chart("", "pools:\n  - general\n  - gpu\n")
    files["chart/templates/web.yaml"] = template.replace("NAME", "{{ . }}")
    repo.commit({**files, "web.yaml": ON_GPU}).write({"chart/values.yaml": "pools:\n  - general\n"})
    assert repo.found(*SINCE) == ["chart/values.yaml:2 warning no-eligible-node"]


def test_a_change_that_breaks_a_build_is_not_said_to_move_nothing(repo):
    repo.commit(POOLS | overlay({"op": "add", "path": "/spec/replicas", "value": 2}))
    repo.write({"base/kustomization.yaml": "resources: [web.yaml, absent.yaml]"})
    printed = repo.run("check", *SINCE).out
    assert "Changed, but not checked:\n  base/kustomization.yaml: not rendered" in printed


def flux(pool):
    spec = {"path": "apps", "postBuild": {"substituteFrom": [{"kind": "ConfigMap", "name": "v"}]}}
    top = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "spec": spec}
    variables = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "v"}}
    return POOLS | {
        "flux.yaml": yaml(top),
        "variables.yaml": yaml({**variables, "data": {"POOL": pool}}),
        "apps/web.yaml": deployment(nodeSelector={"pool": "${POOL}"}),
    }


def test_a_changed_variable_is_the_cause(repo):
    repo.commit(flux("general")).write(flux("gpu"))
    assert repo.found(*SINCE) == ["variables.yaml:6 warning no-eligible-node"]
    stranded = ["apps/web.yaml:17 warning no-eligible-node"]
    assert repo.found("--context=.", "variables.yaml") == stranded
    assert repo.write(flux("genral")).found() == stranded


@pytest.mark.parametrize(("staged", "found"), [("prod/kustomization.yaml", 1), ("base/c.yaml", 0)])
def test_context_reports_what_a_staged_file_no_longer_supplies(repo, staged, found):
    repo.write(POOLS | {"base/web.yaml": ON_GPU, "prod/kustomization.yaml": "resources: [../base]"})
    repo.write({"base/kustomization.yaml": "resources: [web.yaml, c.yaml]"})
    repo.write({"base/c.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}"})
    assert len(repo.found("--context=.", staged)) == found


def test_an_excluded_file_draws_nothing_through_a_rendering(repo):
    repo.write(POOLS | {"old/web.yaml": ON_GPU, "kustomization.yaml": "resources: [old/web.yaml]"})
    assert len(repo.found()) == 1
    assert repo.write({".placement-lint.yaml": "exclude: [old/**]"}).found() == []


def test_other_values_in_a_rendered_chart_lie_over_its_defaults(repo):
    defaults = "tolerations: [{key: dedicated, operator: Exists}]"
    repo.write(POOLS | chart(READS_TOLERATIONS, defaults))
    repo.write({"chart/ci/gpu-values.yaml": "nodeSelector: {pool: gpu}"})
    assert repo.found("--select=no-eligible-node") == []


@pytest.mark.parametrize(("first", "found"), [("[a.yaml.gotmpl, ", 0), ("[", 1)])
def test_a_layer_that_cannot_be_read_may_hold_the_toleration(repo, first, found):
    release = f"releases: [{{name: web, chart: remote/web, values: {first}b.yaml]}}]"
    repo.write(POOLS | {"helmfile.yaml": release, "b.yaml": "nodeSelector: {pool: gpu}"})
    assert len(repo.write({"a.yaml.gotmpl": "{{ . }}"}).found()) == found


@pytest.mark.parametrize("writer", ["tempfile.mkdtemp", "tempfile.TemporaryFile"])
def test_a_full_temporary_folder_exits_2(repo, monkeypatch, writer):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    repo.write({"web.yaml": BLANKET, "kustomization.yaml": "resources: [web.yaml]"})
    monkeypatch.setattr(writer, full)
    outcome = repo.run("check")
    assert (outcome.status, "No space left on device" in outcome.err) == (2, True)


def test_values_that_are_not_in_the_repository_are_one_gap_and_no_error(repo):
    release = """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: web}
        spec:
          valuesFrom: [{kind: Secret, name: web}]
          values: {nodeSelector: {pool: gpu}}
        """
    report = repo.write(POOLS | {"web.yaml": release}).run("check", "--format=json").json
    assert report["findings"] == []
    assert [(gap["kind"], gap["line"]) for gap in report["coverage"]["gaps"]] == [
        ("unknown-value", 5)
    ]
