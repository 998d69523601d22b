"""Values in a shape that the chart does not take, and those that a known chart does not read."""

import pytest

from placement_lint.sources.tables import table
from tests.charts import CHARTS, application, cached_chart, chart_files

pytestmark = pytest.mark.usefixtures("cache")

GPU = {"pool": "gpu"}
SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata:\n"
PASSED_ON = "  apps: {{ toJson .Values.apps.nodeSelector | quote }}"


def unread(repo):
    return {value.key: value.effect or value.near for value in repo.result.unread}


def chart_with(template, defaults=""):
    files = chart_files()
    files["values.yaml"] += defaults
    cached_chart(files | {"templates/settings.yaml": SETTINGS + template})


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (GPU, {"check.nodeAffinity": "takes text here, and prints this as `map[pool:gpu]`"}),
        ("pool=gpu", {}),
    ],
)
def test_a_mapping_where_the_chart_takes_text(repo, helm, given, expected):
    chart_with("  agents: {{ .Values.check.nodeAffinity | quote }}")
    repo.render({"app.yaml": application({"check": {"nodeAffinity": given}})})
    assert unread(repo) == expected


def test_an_equal_value_that_is_not_printed_is_only_unread(repo, helm):
    chart_with("  agents: {{ .Values.check.nodeAffinity | quote }}")
    values = {"check": {"nodeAffinity": GPU}, "gone": {"nodeAffinity": GPU}}
    repo.render({"app.yaml": application(values)})
    assert {v.key: bool(v.effect) for v in repo.result.unread} == {
        "check.nodeAffinity": True,
        "gone.nodeAffinity": False,
    }


@pytest.mark.parametrize(
    ("default", "is_mistyped"),
    [
        ("{}\n  # - key: arch\n  #   value: amd64", True),
        ("[{key: os, value: linux}]", True),
        ("[]", False),
        ("{}\n  # arch: amd64", False),
    ],
)
def test_a_mapping_where_the_chart_shows_a_list(repo, helm, default, is_mistyped):
    chart_with(PASSED_ON, f"apps:\n  nodeSelector: {default}\n")
    repo.render({"app.yaml": application({"apps": {"nodeSelector": GPU}})})
    assert list(unread(repo)) == ["apps.nodeSelector"] * is_mistyped


def test_the_value_that_a_chart_fails_on_is_named(repo, helm):
    chart_with("  agents: {{ tpl .Values.affinity . | quote }}", "affinity: ''\n")
    repo.render({"app.yaml": application({"affinity": {"a": "b"}, "nodeSelector": GPU})})
    (value,) = repo.result.unread
    assert (value.key, value.at.span.line) == ("affinity", 10)
    assert "wrong type for value" in value.effect
    assert [gap.kind for gap in repo.result.gaps] == ["failed-build"]


def test_no_value_is_blamed_if_the_chart_fails_without_it(repo, helm):
    chart_with('  key: {{ required "a key" .Values.key }}')
    repo.render({"app.yaml": application({"nodeSelector": GPU})})
    assert (unread(repo), [gap.kind for gap in repo.result.gaps]) == ({}, ["failed-build"])


SELECTING = {"nodeSelector": GPU}
NGINX = {"nodeSelector": ("controller.nodeSelector",)}


@pytest.mark.parametrize(
    ("name", "version", "values", "expected"),
    [
        ("ingress-nginx", "4.11.0", SELECTING, NGINX),
        ("ingress-nginx", "4.11.0", {"nodeSelector": {}}, {}),
        ("ingress-nginx", "4.11.0", SELECTING | {"controller": SELECTING}, {}),
        ("ingress-nginx", "4.11.0", SELECTING | {"a": "{{ toYaml .Values.nodeSelector }}"}, {}),
        ("redis", "20.0.0", SELECTING, {}),
        ("app-template", "1.5.1", SELECTING, {}),
        ("app-template", "$VERSION", SELECTING, {}),
        (
            "app-template",
            "^3.1",
            {"controllers": {"web": SELECTING}},
            {"controllers.web.nodeSelector": ("controllers.web.pod.nodeSelector",)},
        ),
        ("app-template", "3.1.0", {"controllers": {"web": {"pod": SELECTING}}}, {}),
    ],
)
@pytest.mark.parametrize("mode", ["auto", "never"])
def test_a_known_chart_needs_no_download(repo, name, version, values, expected, mode):
    repo.render({"app.yaml": application(values, name, version)}, mode=mode)
    assert unread(repo) == expected


def test_a_download_has_the_last_word(repo, helm):
    cached_chart(name="ingress-nginx")
    repo.render({"app.yaml": application(SELECTING, "ingress-nginx")})
    assert unread(repo) == {}


def test_a_known_chart_in_a_kustomization(repo):
    entry = f"{{name: ingress-nginx, repo: '{CHARTS}', valuesFile: values.yaml}}"
    repo.render({"kustomization.yaml": f"helmCharts: [{entry}]", "values.yaml": str(SELECTING)})
    assert unread(repo) == NGINX


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("  a: b", {"edge.nodeSelector": ("edge.controller.nodeSelector",)}),
        ("  a: {{ toJson .Values.edge.nodeSelector | quote }}", {}),
    ],
)
def test_a_known_dependency_unless_the_parent_reads_the_value(repo, helm, template, expected):
    entry = f"{{name: ingress-nginx, alias: edge, repository: '{CHARTS}', version: 4.0.0}}"
    files = {
        "Chart.yaml": f"apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{entry}]",
        "values.yaml": f"edge: {SELECTING}",
        "templates/settings.yaml": SETTINGS + template,
    }
    repo.render(files)
    assert unread(repo) == expected


def test_a_file_that_another_chart_is_given_too_may_be_read(repo):
    release = "  - {{name: {0}, chart: theirs/{0}, values: [shared.yaml]}}\n".format
    helmfile = "releases:\n" + release("ingress-nginx")
    repo.render({"helmfile.yaml": helmfile, "shared.yaml": str(SELECTING)})
    assert unread(repo) == NGINX
    repo.render({"helmfile.yaml": helmfile + release("certs")})
    assert unread(repo) == {}


def test_no_row_of_the_table_sends_a_value_to_a_key_that_is_unread():
    for rows in table("render/helm/known_charts").values():
        for row in rows:
            assert row.keys() <= {"source", "since", "until", "unread"}
            assert not row["unread"].keys() & {
                key for keys in row["unread"].values() for key in keys
            }


def wrapper(values, **more):
    entry = f"{{name: certs, repository: '{CHARTS}', version: 1.0.0}}"
    files = {
        "Chart.yaml": f"apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{entry}]",
        "values.yaml": str(values),
        **{f"templates/{name}.yaml": text for name, text in more.items()},
    }
    return {f"wrapper/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (wrapper(SELECTING), ["nodeSelector"]),
        (wrapper({"cert": SELECTING}, a=SETTINGS), ["cert.nodeSelector"]),
        (wrapper({"certs": SELECTING, "global": SELECTING}), []),
        (wrapper({"apps": SELECTING}, a=SETTINGS + PASSED_ON), []),
        (wrapper(SELECTING, a='{{ include "certs.all" . }}'), []),
        (wrapper("nodeSelector: &a {pool: gpu}\ncerts: {nodeSelector: *a}"), []),
        (wrapper("certs: {nodeSelector: &a {pool: gpu}}\nnodeSelector: *a"), ["nodeSelector"]),
    ],
    ids=["top", "misspelled", "nested", "own", "library", "anchor", "alias"],
)
def test_a_missing_dependency_gets_only_what_is_under_its_name(repo, helm, files, expected):
    repo.render(files)
    assert [(v.key, v.dependencies) for v in repo.result.unread] == [
        (k, ("certs",)) for k in expected
    ]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"certs": {}, **SELECTING}, ["nodeSelector"]),
        ({"certs": {}, "webhook": SELECTING}, ["webhook.nodeSelector"]),
        ({"certs": {"proxy": SELECTING}}, ["certs.proxy.nodeSelector"]),
        ({"certs": {"webhook": SELECTING}}, []),
        (SELECTING, []),
        ({"certs": {}, "image": "of another chart", **SELECTING}, []),
    ],
)
def test_a_loose_file_is_held_to_the_chart_whose_dependency_it_names(repo, helm, values, expected):
    cached_chart()
    repo.render(wrapper({}) | {"config/prod.yaml": str(values)})
    assert (list(unread(repo)), repo.standing) == (expected, ["config/prod.yaml"])


@pytest.mark.parametrize(
    ("data", "gaps"),
    [("", []), ("  settings: {{ toYaml .Values.apps | quote }}", ["failed-build"])],
    ids=["a password", "settings too"],
)
def test_a_secret_that_cannot_be_made_hides_no_pod(repo, helm, data, gaps):
    secret = (
        'apiVersion: v1\nkind: Secret\nstringData:\n  a: {{ required "it" .Values.a }}\n' + data
    )
    checksum = '# {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum }}\n'
    files = chart_files() | {"templates/secret.yaml": secret}
    cached_chart(files | {"templates/check.yaml": checksum + files["templates/check.yaml"]})
    repo.render({"app.yaml": application(SELECTING)})
    assert [gap.kind for gap in repo.result.gaps] == gaps
    assert any(d.kind == "Deployment" for d in repo.result.documents) == (not gaps)


def test_a_loose_file_is_held_to_the_table_though_the_chart_passes_all_values_on(repo, helm):
    passing = {"templates/all.yaml": SETTINGS + "  a: {{ toJson .Values | quote }}"}
    cached_chart(chart_files("ingress-nginx") | passing, "ingress-nginx")
    files = {name: text.replace("certs", "ingress-nginx") for name, text in wrapper({}).items()}
    repo.render(files | {"config/prod.yaml": str({"ingress-nginx": SELECTING})})
    assert list(unread(repo)) == ["ingress-nginx.nodeSelector"]


def test_a_wrappers_own_values_do_not_make_a_key_a_documented_one(repo, helm):
    loosely = "{{ if .Values }}{{ with .Values.check }}{{ .nodeSelector }}{{ end }}{{ end }}"
    cached_chart(chart_files() | {"templates/_helpers.tpl": loosely})
    repo.render(wrapper({"certs": {"gone": SELECTING}}))
    assert [(v.key, v.enabled) for v in repo.result.unread] == [("certs.gone.nodeSelector", True)]


GPUS = {"tolerations": [{"key": "gpu", "operator": "Exists"}]}
ANY = {"tolerations": [{"operator": "Exists"}]}


@pytest.mark.parametrize(
    ("values", "is_leftover"),
    [
        ({"agent": GPUS, "webhook": GPUS, "check": ANY, **GPUS}, True),
        ({"agent": GPUS, "webhook": GPUS, **GPUS}, False),
        ({"certsWebhook": GPUS, "webhook": ANY}, True),
        ({"certsWebhook": GPUS, **ANY}, False),
    ],
)
def test_tolerations_that_no_pod_goes_without_are_a_leftover(repo, helm, values, is_leftover):
    cached_chart()
    repo.render({"app.yaml": application(values)})
    assert [value.is_leftover for value in repo.result.unread] == [is_leftover]


def test_a_value_that_a_local_chart_encodes_into_a_secret_is_read(repo, helm):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: files}\ndata:\n"
    repo.render(
        {
            "Chart.yaml": "apiVersion: v2\nname: files\nversion: 1.0.0",
            "templates/secret.yaml": secret + "  job: {{ toYaml .Values.job | b64enc }}",
            "values.yaml": "job: {nodeSelector: {pool: user}}\ngone: {nodeSelector: {pool: old}}",
        }
    )
    assert list(unread(repo)) == ["gone.nodeSelector"]
