import shutil
import tarfile

import pytest

from placement_lint.render.helm import printing
from placement_lint.render.tracing import agrees
from tests.render.conftest import TEMPLATE

pytestmark = pytest.mark.usefixtures("helm")

PROD = "replicas: 3\nnodeSelector:\n  pool: gpu\ntolerations:\n  - key: gpu\n"
HEAD = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  template:
    spec:
"""


@pytest.fixture(autouse=True)
def chart(repo):
    repo.chart()


def unread(repo):
    return [(u.at.span.path, u.at.span.line, u.enabled) for u in repo.result.unread]


def test_defaults_and_each_environment(repo, where):
    repo.render({"chart/values-prod.yaml": PROD})
    assert repo.labels == ["chart", "chart with values-prod.yaml"]
    assert where(repo.pod("chart")["tolerations"].items()[0]["operator"]) == "chart/values.yaml:5"
    pod = repo.pod("chart with values-prod.yaml")
    assert where(pod) == "chart/templates/web.yaml:8"
    assert where(pod["nodeSelector"]["kubernetes.io/os"]) == "chart/templates/web.yaml:10"
    assert where(pod["nodeSelector"]["pool"]) == "chart/values-prod.yaml:3"
    assert where(pod["tolerations"].items()[0]["effect"]) == "chart/values-prod.yaml:5"
    assert where(pod.document.top.at("spec.replicas")) == "chart/values-prod.yaml:1"
    assert repo.replaced(pod["tolerations"]) == ["chart/values.yaml:3"]
    assert pod.document.home == "chart/values-prod.yaml"
    assert "chart/templates/web.yaml" in repo.result.included
    assert (repo.standing, unread(repo)) == ([], [])


@pytest.mark.parametrize("nothing", ["[]", "null"])
def test_emptied_list(repo, where, nothing):
    repo.render({"chart/values-prod.yaml": f"replicas: 1\ntolerations: {nothing}"})
    tolerations = repo.pod("chart with values-prod.yaml")["tolerations"]
    assert not tolerations
    assert where(tolerations) == "chart/values-prod.yaml:2"
    assert repo.replaced(tolerations) == ["chart/values.yaml:3"]


def test_equal_values_are_told_apart_by_the_code(repo, where):
    body = "      tolerations: {{{{ toYaml .Values.{0}.tolerations | nindent 8 }}}}\n"
    parts = (HEAD.format(name=n) + body.format(key) for n, key in (("x", "api"), ("z", "worker")))
    values = "api:\n  tolerations: [{key: a}]\nworker:\n  tolerations: [{key: a}]\n"
    repo.render({"chart/templates/web.yaml": "---\n".join(parts), "chart/values.yaml": values})
    assert where(repo.pod(name="x")["tolerations"].items()[0]) == "chart/values.yaml:2"
    assert where(repo.pod(name="z")["tolerations"].items()[0]) == "chart/values.yaml:4"


def test_named_template_and_branches(repo, where):
    helpers = """
        {{- define "placement" -}}
        tolerations:
          {{- if .Values.spot }}
          - key: spot
          {{- else }}
          - key: steady
          {{- end }}
          {{- toYaml .Values.tolerations | nindent 2 }}
        {{- end }}
        """
    template = HEAD.format(name="web") + '      {{- include "placement" . | nindent 6 }}\n'
    repo.render({"chart/templates/_helpers.tpl": helpers, "chart/templates/web.yaml": template})
    keys = [where(item["key"]) for item in repo.pod()["tolerations"].items()]
    assert keys == ["chart/templates/_helpers.tpl:6", "chart/values.yaml:4"]


def test_code_that_prints_no_value_is_the_place(repo, where):
    body = """\
      {{- with .Values.tolerations }}
      affinity:
        {{- toYaml $ | nindent 8 }}
      {{- end }}
"""
    repo.render({"chart/templates/web.yaml": HEAD.format(name="web") + body})
    affinity = repo.pod()["affinity"]
    assert where(affinity) == "chart/templates/web.yaml:9"
    assert {where(entry) for entry in affinity.children()} == {"chart/templates/web.yaml:10"}


def test_aliases_of_a_chart_elsewhere_in_the_repository(repo, where):
    entry = "- {{name: web, version: 1.0.0, alias: {}, repository: 'file://../chart'}}\n"
    repo.chart("app", "app", "dependencies:\n" + entry.format("one") + entry.format("two"))
    repo.render({"app/values.yaml": "two:\n  tolerations:\n    - key: web\n      operator: Exists"})
    assert repo.labels == ["app"]
    assert where(repo.pod(name="one")["tolerations"]) == "chart/values.yaml:3"
    assert where(repo.pod(name="two")["tolerations"]) == "app/values.yaml:2"


def test_packaged_dependency(repo, where):
    repo.chart("app", "app", "dependencies:\n- {name: web, version: 1.0.0}")
    (repo.folder / "app/charts").mkdir()
    with tarfile.open(repo.folder / "app/charts/web-1.0.0.tgz", "w:gz") as archive:
        archive.add(repo.folder / "chart", "web")
    shutil.rmtree(repo.folder / "chart")
    repo.render({"app/values.yaml": "web:\n  nodeSelector: {pool: a}"})
    pod = repo.pod(name="web")
    assert where(pod["nodeSelector"]["pool"]) == "app/values.yaml:2"
    assert where(pod["tolerations"]) == "app/Chart.yaml:5"


def test_failure_gives_helms_reason(repo):
    repo.render({"chart/templates/x.yaml": '{{ required "a host is needed" .Values.host }}'})
    assert repo.skipped["chart/Chart.yaml"].endswith("a host is needed)")
    assert "chart/values.yaml" in repo.standing


def test_kubernetes_version(repo):
    body = "      nodeSelector: {v: '{{ .Capabilities.KubeVersion.Minor }}'}\n"
    repo.render(
        {"chart/templates/web.yaml": HEAD.format(name="web") + body}, version_for=lambda *_: (1, 29)
    )
    assert repo.pod()["nodeSelector"].data == {"v": "29"}


def test_unread_values(repo):
    values = """
        worker:
          tolerations: [{key: web, operator: Exists}]
        cache:
          enabled: false
          nodeSelector: {pool: cache}
        affinity: {}
        x-shared: &shared
          nodeSelector: {pool: a}
        <<: *shared
        """
    repo.render({"chart/values-prod.yaml": values})
    path = "chart/values-prod.yaml"
    assert unread(repo) == [(path, 2, True), (path, 5, False)]
    assert repo.result.unread[0].renderings == ("chart with values-prod.yaml",)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("{{ with .Values.job }}nodeSelector: {{ toJson .nodeSelector }}{{ end }}", []),
        ('nodeSelector: {{ index .Values "job" "nodeSelector" | toJson }}', []),
        ("{{- toYaml .Values.job | nindent 6 }}", []),
        (
            "{{ if .Values.on }}nodeSelector: {{ toJson .Values.job.nodeSelector }}{{ end }}",
            [False],
        ),
        ("nodeSelector: {{ toJson .Values.nodeSelector }}", [True]),
    ],
)
def test_ways_of_reading_a_value(repo, code, expected):
    repo.render(
        {
            "chart/templates/web.yaml": HEAD.format(name="web") + f"      {code}\n",
            "chart/values.yaml": "job:\n  nodeSelector: {pool: batch}",
        }
    )
    assert [value.enabled for value in repo.result.unread] == expected


@pytest.mark.parametrize("key", ["same", "key-{}"])
def test_tracing_a_loop_over_values_takes_work_in_step_with_them(
    repo, helm, monkeypatch, where, key
):
    compared = []
    monkeypatch.setattr(printing, "agrees", lambda *pair: compared.append(1) or agrees(*pair))
    loop = TEMPLATE.replace(".Chart.Name", "$app.name").replace(".Values.", "$app.")
    item = "  - {{name: app-{0:02}, tolerations: [{{key: " + key.replace("{}", "{0}") + "}}]}}\n"
    repo.chart()
    rendered = repo.render(
        {
            "chart/values.yaml": "apps:\n" + "".join(map(item.format, range(60))),
            "chart/templates/web.yaml": "{{ range $app := .Values.apps }}\n---\n"
            + loop
            + "{{ end }}",
        }
    )
    places = [where(d.top.at("spec.template.spec.tolerations")) for d in rendered.documents]
    assert sorted(places) == sorted(f"chart/values.yaml:{line}" for line in range(2, 62))
    assert len(compared) <= 3 * 60
