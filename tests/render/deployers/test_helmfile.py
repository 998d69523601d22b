import pytest

RELEASE = "releases:\n  - name: web\n    chart: ./chart\n"
ENVIRONMENTS = {
    "helmfile.yaml.gotmpl": """
        environments:
          prod: {values: [env/prod.yaml]}
          dev: {values: [{pool: small, tolerations: []}]}
        ---
        releases:
          - name: web-{{ .Environment.Name }}
            chart: ./chart
            values: [web.yaml.gotmpl]
          {{- if eq .Environment.Name "dev" }}
          - name: debug
            chart: ./chart
            values:
              - nodeSelector: {pool: debug}
          {{- end }}
        """,
    "env/prod.yaml": "pool: gpu\ntolerations:\n  - key: gpu",
    "web.yaml.gotmpl": """
        nodeSelector:
          pool: {{ .Values.pool | quote }}
          release: {{ .Release.Name }}-a
        tolerations:
        {{- toYaml .Values.tolerations | nindent 2 }}
        """,
}


def test_each_environment_is_rendered(charted, selectors, gaps, where):
    charted.render(ENVIRONMENTS)
    assert selectors() == {
        "web-prod": {"pool": "gpu", "release": "web-prod-a"},
        "web-dev": {"pool": "small", "release": "web-dev-a"},
        "debug": {"pool": "debug"},
    }
    pod = charted.pod(name="web-prod")
    assert where(pod["nodeSelector"]["pool"]) == "env/prod.yaml:1"
    assert where(pod["nodeSelector"]["release"]) == "web.yaml.gotmpl:3"
    assert where(pod["tolerations"].items()[0]) == "env/prod.yaml:3"
    assert where(charted.pod(name="debug")["nodeSelector"]["pool"]) == "helmfile.yaml.gotmpl:13"
    assert (pod.document.origin.destination, gaps(), charted.standing) == ("prod", [], [])
    assert {"web.yaml.gotmpl", "helmfile.yaml.gotmpl"} <= charted.result.evaluated


def test_bases_and_nested_helmfiles_are_not_rendered_on_their_own(charted, selectors, gaps):
    nested = """
        bases: [../helmfile-base.yaml]
        ---
        releases:
          - {name: web, chart: ../chart, inherit: [{template: usual}]}
          - {name: "off", chart: ../chart, condition: extra.enabled}
        """
    base = """
        releases: []
        templates:
          usual:
            valuesTemplate: [{nodeSelector: {pool: "{{ .Values.pool }}"}}]
        """
    top = "helmfiles: [{path: 'helmfile.d/*.yaml', values: [{pool: gpu, extra: {enabled: false}}]}]"
    charted.render({"helmfile.yaml": top, "helmfile.d/a.yaml": nested, "helmfile-base.yaml": base})
    assert (selectors(), gaps()) == ({"web": {"pool": "gpu"}}, [])


def test_a_values_template_reads_from_its_own_folder(charted, where):
    files = {
        "helmfile.yaml": RELEASE + "    values: [in/a.yaml.gotmpl]",
        "in/a.yaml.gotmpl": '{{ (readFile "b.yaml" | fromYaml).values | toYaml }}',
        "in/b.yaml": "values:\n  nodeSelector: {pool: gpu}",
    }
    charted.render(files)
    assert where(charted.pod()["nodeSelector"]["pool"]) == "in/b.yaml:2"


@pytest.mark.parametrize(
    ("setting", "text", "gap"),
    [
        ("postRenderer: ./patch.sh", "", "not-evaluated helmfile.yaml:4"),
        ("mutators: [a]", "", "not-evaluated helmfile.yaml:4"),
        ("values: [gone.yaml]", "", "missing-file helmfile.yaml:4"),
        ("values: [a.gotmpl]", '\n{{ if env "A" }}a: b{{ end }}', "template a.gotmpl:2"),
        ("values: [a.gotmpl]", '\n{{ readFile "../../secret" }}', "template a.gotmpl:2"),
        (
            "values: [a.gotmpl]",
            '\n{{ exec "./values.sh" (list) }}',
            "unknown-value helmfile.yaml:4",
        ),
    ],
)
def test_what_cannot_be_followed_hides_the_defaults(charted, gaps, selectors, setting, text, gap):
    charted.render({"helmfile.yaml": f"{RELEASE}    {setting}", "a.gotmpl": "# Values" + text})
    assert (gaps(), selectors()) == ([gap], {"web": {"pool": None}})


def test_the_environment_of_the_process_is_unknown(charted, monkeypatch):
    monkeypatch.setenv("POOL", "gpu")
    values = 'nodeSelector: {pool: {{ env "POOL" | default "a" }}}'
    charted.render({"helmfile.yaml": RELEASE + "    values: [a.gotmpl]", "a.gotmpl": values})
    assert charted.pod()["nodeSelector"]["pool"].unknown


def test_json_patches_in_a_file(charted, where, kustomize):
    patch = """
        target: {kind: Deployment, name: web}
        patch:
          - {op: replace, path: /spec/template/spec/nodeSelector/pool, value: gpu}
        """
    charted.render({"helmfile.yaml": RELEASE + "    jsonPatches: [a.yaml]", "a.yaml": patch})
    assert where(charted.pod()["nodeSelector"]["pool"]) == "a.yaml:3"


@pytest.mark.parametrize(
    ("chart", "named"),
    [
        ("plain/web", "web 1.0.0 from https://example.com"),
        ("registry/web", "oci://example.com/charts/web 1.0.0"),
        ("oci://example.com/web", "oci://example.com/web 1.0.0"),
        (
            "git::https://example.com/a.git@charts/web?ref=v1",
            "charts/web in https://example.com/a.git v1",
        ),
    ],
)
def test_a_remote_chart_is_named(repo, chart, named):
    helmfile = f"""
        repositories:
          - {{name: plain, url: 'https://example.com'}}
          - {{name: registry, url: example.com/charts, oci: true}}
        releases: [{{name: web, chart: '{chart}', version: 1.0.0}}]
        """
    repo.render({"helmfile.yaml": helmfile})
    assert [str(use.remote) for use in repo.result.remotes] == [named]


@pytest.mark.parametrize(
    "helmfile",
    [
        "bases: [helmfile.yaml]",
        "helmfiles: [helmfile.yaml, helmfile.yaml]",
        "templates: {a: &a {name: a, inherit: [{template: a}]}}\nreleases: [*a]",
    ],
)
def test_a_cycle_is_a_gap(repo, helmfile):
    assert {gap.kind for gap in repo.render({"helmfile.yaml": helmfile}).gaps} == {"failed-build"}


def test_a_release_overrides_its_templates(charted, selectors):
    helmfile = """
        templates:
          usual:
            namespace: theirs
            valuesTemplate: [{nodeSelector: {pool: "{{ .Release.Namespace }}"}}]
            set: [{name: nodeSelector.disk, value: ssd}]
        releases:
          - {name: web, namespace: own, chart: ./chart, inherit: [{template: usual, except: [set]}]}
        """
    charted.render({"helmfile.yaml": helmfile})
    assert selectors() == {"web": {"pool": "own"}}


def test_a_helmfile_that_cannot_be_evaluated_still_gives_its_charts_values(
    charted, gaps, selectors
):
    charted.render({"helmfile.yaml.gotmpl": RELEASE + '{{ if env "CI" }}{{ end }}'})
    assert (gaps(), selectors()) == (["template helmfile.yaml.gotmpl:4"], {"web": {"pool": None}})


@pytest.mark.parametrize(
    ("more", "pool"), [("helmDefaults: {wait: true}", "gpu"), ("a: b", "laptop")]
)
def test_a_helmfile_of_another_name_is_known_by_its_keys(charted, selectors, more, pool):
    values = "    values: [nodeSelector: {pool: gpu}]"
    charted.render({"prod.yaml": f"{more}\n{RELEASE}{values}"})
    assert selectors() == {"web": {"pool": pool}}


@pytest.mark.parametrize(("key", "pool"), [("secrets", "laptop"), ("values", None)])
def test_only_absent_secrets_are_presumed_to_set_no_placement(charted, selectors, gaps, key, pool):
    charted.render({"helmfile.yaml": f"{RELEASE}    {key}: [gone.yaml]"})
    assert (selectors(), gaps()) == ({"web": {"pool": pool}}, ["missing-file helmfile.yaml:4"])
    assert charted.only().presumed == bool(pool)
