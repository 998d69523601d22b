import pytest

from placement_lint.render.runner import Runner

SET = """\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: web}}
spec:
  goTemplate: {is_go}
  generators:
    - {generator}
  template:
    metadata: {{name: '{name}'}}
    spec:
      destination: {{server: '{server}', namespace: shop}}
      source:
        repoURL: https://example.com/shop.git
        path: '{path}'
        helm:
          valuesObject:
            nodeSelector:
              pool: '{pool}'
"""
CLUSTER = """\
---
apiVersion: v1
kind: Secret
metadata:
  name: {0}
  labels: {{argocd.argoproj.io/secret-type: cluster, pool: {1}}}
stringData: {{name: {0}, server: 'https://{0}'}}
"""
CLUSTERS = {"clusters.yaml": CLUSTER.format("east", "gpu") + CLUSTER.format("west", "arm")}
CONFIGS = {
    "env/a/config.json": '{"node": {"pool": "gpu"}}',
    "env/b/c/config.json": "node: {pool: b}",
}
FOLDERS = {f"env/{name}/a.txt": "" for name in ("a", "B_1", "old", ".hidden")}
GIT = "git: {repoURL: 'https://example.com/shop.git', %s}"


def application_set(generator, name, pool, path="chart", server="https://a", more=""):
    is_go = str("{{ ." in name + pool + more).lower()
    return {"set.yaml": SET.format(**locals()) + more}


@pytest.mark.parametrize(
    ("generator", "name", "pool", "files", "expected"),
    [
        ("list: {elements: [{id: a, values: {p: x}}]}", "{{id}}", "{{ values.p }}", {}, {"a": "x"}),
        (
            "list: {elements: [{id: a, p: x}, {id: b}]}",
            "{{ .id }}",
            '{{ .p | default "y" }}',
            {},
            {"a": "x", "b": "y"},
        ),
        (
            "{list: {elements: [{e: a}, {e: b}]}, selector: {matchLabels: {e: b}}}",
            "{{e}}",
            "x",
            {},
            {"b": "x"},
        ),
        (
            GIT % "directories: [{path: env/*}, {path: env/old, exclude: true}]",
            "{{path.basenameNormalized}}",
            "{{path[1]}}",
            FOLDERS,
            {"a": "a", "b-1": "B_1"},
        ),
        (
            GIT % "files: [{path: env/*/config.json}], pathParamPrefix: at",
            "{{ .at.path.basename }}",
            "{{ .node.pool }}",
            CONFIGS,
            {"a": "gpu", "c": "b"},
        ),
        (
            "clusters: {values: {p: 'for-{{name}}'}}",
            "{{name}}",
            "{{values.p}}",
            CLUSTERS,
            {"east": "for-east", "west": "for-west", "in-cluster": "for-in-cluster"},
        ),
        (
            "matrix: {generators: [{list: {elements: [{p: arm}]}},"
            " {clusters: {selector: {matchLabels: {pool: '{{ .p }}'}}}}]}",
            "{{ .name }}",
            "{{ .metadata.labels.pool }}",
            CLUSTERS,
            {"west": "arm"},
        ),
        (
            "merge: {mergeKeys: [id],"
            " generators: [{list: {elements: [{id: a, p: x}, {id: b, p: x}]}},"
            " {list: {elements: [{id: b, p: z}, {id: c, p: z}]}}]}",
            "{{id}}",
            "{{p}}",
            {},
            {"a": "x", "b": "z"},
        ),
        (
            "list: {elements: [{e: a}],"
            " template: {metadata: {name: own}, spec: {source: {path: ''}}}}",
            "{{e}}",
            "{{e}}",
            {},
            {"own": "a"},
        ),
    ],
)
def test_generators(charted, gaps, selectors, generator, name, pool, files, expected):
    charted.render({**application_set(generator, name, pool), **files})
    assert {name: selector["pool"] for name, selector in selectors().items()} == expected
    assert gaps() == []


def test_a_value_is_traced_to_its_parameter(charted, where):
    generator = GIT % "files: [{path: env/a/config.json}]"
    charted.render({**application_set(generator, "web", "{{node.pool}}"), **CONFIGS})
    assert where(charted.pod()["nodeSelector"]["pool"]) == "env/a/config.json:1"
    assert "env/a/config.json" in charted.only().origin.entry_points
    assert not charted.only("ApplicationSet").top.at("spec.template.spec.source.helm.valuesObject")


def test_the_destination_is_the_clusters_name(charted):
    generator = "clusters: {selector: {matchLabels: {pool: gpu}}}"
    charted.render({**application_set(generator, "web", "a", server="{{server}}"), **CLUSTERS})
    assert charted.only().origin.destination == "east"


def test_template_patch(charted, where):
    patch = """\
  templatePatch: |
    spec:
      source:
        helm:
          valuesObject:
          {{- if .tolerations }}
            tolerations: {{- toYaml .tolerations | nindent 10 }}
          {{- end }}
            nodeSelector: {disk: ssd}
"""
    generator = "list: {elements: [{tolerations: [{key: gpu}]}]}"
    charted.render(application_set(generator, "{{ .x | default `web` }}", "a", more=patch))
    pod = charted.pod()
    assert pod["nodeSelector"].data == {"disk": "ssd", "pool": "a"}
    assert where(pod["nodeSelector"]["disk"]) == "set.yaml:27"
    assert where(pod["tolerations"].items()[0]) == "set.yaml:7"


@pytest.mark.parametrize(
    ("generator", "pool", "gap"),
    [
        ("scmProvider: {github: {organization: a}}", "{{branch}}", "not-evaluated set.yaml:7"),
        ("clusters: {}", "{{ .metadata.labels.pool }}", "not-evaluated set.yaml:7"),
        (
            "git: {repoURL: theirs, directories: [{path: a/*}]}",
            "{{path}}",
            "not-evaluated set.yaml:7",
        ),
        ("list: {elements: [{a: b}]}", "{{ .a | sha256sum }}", "template set.yaml:18"),
    ],
)
def test_what_cannot_be_evaluated_is_a_gap_and_unknown(charted, gaps, generator, pool, gap):
    charted.render(application_set(generator, "web", pool))
    assert gaps() == [gap]
    assert charted.pod()["nodeSelector"]["pool"].unknown


def test_clusters_that_a_merge_names_are_taken_to_exist(charted, gaps):
    generator = (
        "merge: {mergeKeys: [name], generators: [{clusters: {values: {p: x}}},"
        " {list: {elements: [{name: east, values.p: gpu}]}}]}"
    )
    charted.render(application_set(generator, "web", "{{values.p}}", server="{{server}}"))
    assert charted.pod()["nodeSelector"].data == {"pool": "gpu"}
    assert (charted.only().origin.destination, gaps()) == ("east", ["not-evaluated set.yaml:7"])


def test_a_generated_path_that_is_missing(repo, gaps):
    files = application_set("list: {elements: [{a: wbe}]}", "web", "a", path="apps/{{a}}")
    repo.render({**files, "apps/web/a.txt": ""})
    assert gaps() == ["missing-file set.yaml:14"]


def test_identical_renderings_are_made_once(charted, monkeypatch):
    runs, run = [], Runner._output
    monkeypatch.setattr(Runner, "_output", lambda *a, **k: runs.append(a) or run(*a, **k))
    charted.render({**application_set("clusters: {}", "web", "a", server="{{server}}"), **CLUSTERS})
    assert (len(runs), sum(d.kind == "Deployment" for d in charted.result.documents)) == (1, 3)


def test_a_presumed_cluster_with_no_folder_is_taken_not_to_be_meant(repo, gaps):
    generator = (
        "merge: {mergeKeys: [name], generators: [{clusters: {}}, {list: {elements: [{name: a}]}}]}"
    )
    repo.render({**application_set(generator, "web", "a", "apps/{{name}}"), "apps/b/a.txt": ""})
    assert gaps() == ["not-evaluated set.yaml:7"]
