import pytest

from placement_lint.render.deployers.flux.substitution import Variables

KUSTOMIZATION = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: web, namespace: flux-system}}
spec:
  sourceRef: {{kind: GitRepository, name: {source}}}
  path: {path}
"""
RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
"""
LOCAL = RELEASE + "  chart: {spec: {chart: chart, sourceRef: {kind: GitRepository, name: own}}}\n"
SOURCE = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: {}\nmetadata: {{name: theirs}}\nspec: {}"
SECRET = """
    apiVersion: v1
    kind: Secret
    metadata: {name: hidden}
    stringData:
      values.yaml: ENC[AES256_GCM,data:x,type:str]
    sops: {version: 3.9.0}
    """
FROM_SECRET = "  valuesFrom: [{kind: Secret, name: hidden}]\n"


def deploying(path, source="flux-system"):
    return KUSTOMIZATION.format(path=path, source=source)


@pytest.mark.parametrize(
    ("path", "source", "kind"),
    [
        ("./elsewhere", "flux-system", "missing-file"),
        ("./apps/wbe", "shop", "missing-file"),
        ("${FOLDER}", "flux-system", "unknown-value"),
    ],
)
def test_a_path_that_does_not_resolve_is_a_gap(repo, gaps, path, source, kind):
    repo.render({"web.yaml": deploying(path, source), "apps/web/a.yaml": ""})
    assert gaps() == [f"{kind} web.yaml:6"]


def test_another_repository_is_one_gap(repo, gaps):
    source = SOURCE.format("GitRepository", "{url: 'https://example.com/theirs'}")
    files = {f"{name}.yaml": deploying(f"./deploy/{name}", "theirs") for name in "abc"}
    repo.render({**files, "source.yaml": source})
    assert gaps() == ["remote-base a.yaml:5"]


def test_a_path_that_the_source_includes_is_not_missing(repo, gaps):
    source = SOURCE.format("GitRepository", "{include: [{repository: {name: a}, toPath: apps/a}]}")
    repo.render({"web.yaml": deploying("./apps/a/b", "theirs"), "apps/source.yaml": source})
    assert gaps() == ["not-evaluated apps/source.yaml:4"]


def test_a_path_that_an_overlay_corrects_is_no_gap(repo, gaps, kustomize):
    repo.base("apps")
    overlay = """
        resources: [../base]
        patches:
          - target: {kind: Kustomization}
            patch: '[{"op": "replace", "path": "/spec/path", "value": "apps"}]'
        """
    base = {"base/web.yaml": deploying("later"), "base/kustomization.yaml": "resources: [web.yaml]"}
    repo.render({**base, "prod/kustomization.yaml": overlay})
    assert (gaps(), repo.only().name) == ([], "web")


def test_its_settings_replace_those_of_the_folder(repo, kustomize):
    repo.base()
    own = "resources: [web.yaml]\nnamePrefix: own-"
    repo.render(
        {"web.yaml": deploying("base") + "  namePrefix: a-", "base/kustomization.yaml": own}
    )
    assert repo.only().name == "a-web"


def test_patches_of_the_older_api(repo, where, kustomize):
    repo.base()
    patches = """\
  patchesStrategicMerge:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {nodeSelector: {pool: gpu}}}}
  patchesJson6902:
    - target: {kind: Deployment, name: web}
      patch: [{op: add, path: /spec/template/spec/nodeSelector/zone, value: a}]
"""
    repo.render({"web.yaml": deploying("base") + patches})
    selector = repo.pod()["nodeSelector"]
    assert selector.data == {"pool": "gpu", "zone": "a"}
    assert [where(selector[key]) for key in ("pool", "zone")] == ["web.yaml:11", "web.yaml:14"]
    assert not repo.only("Kustomization").top.at("spec.patchesStrategicMerge").items()[0]


def test_sourceignore_keeps_a_file_out(repo, selectors, kustomize):
    repo.base("apps")
    (repo.folder / "apps/kustomization.yaml").unlink()
    old = (repo.folder / "apps/web.yaml").read_text().replace("name: web", "name: old")
    repo.render({"web.yaml": deploying("apps"), "apps/old/web.yaml": old, ".sourceignore": "old/"})
    assert list(selectors()) == ["web"]


def test_common_metadata_and_kube_config(repo, kustomize):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {nodeSelector: {pool: a}}"
    more = "  commonMetadata: {labels: {team: a}}\n  kubeConfig: {secretRef: {name: b-kubeconfig}}"
    repo.render({"web.yaml": deploying("apps") + more, "apps/pod.yaml": pod})
    assert repo.only("Pod").top.at("metadata.labels").data == {"team": "a"}
    assert repo.only("Pod").origin.destination == "b"


def test_a_field_that_we_do_not_know_reaches_what_is_deployed_in_turn(
    charted, gaps, selectors, kustomize
):
    charted.render({"web.yaml": deploying("apps") + "  mutators: [a]", "apps/web.yaml": LOCAL})
    assert (gaps(), selectors()) == (["not-evaluated web.yaml:7"], {"web": {"pool": None}})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${A#*-} ${A##*-} ${A%-*} ${A%%-*}", "west-1 1 eu-west eu"),
        ("${A/#eu/us} ${A/%1/2} ${A^} ${#A}", "us-west-1 eu-west-2 Eu-west-1 9"),
        ("${B:=${A}} ${HIDDEN:=x}", "eu-west-1 ${HIDDEN:=x}"),
    ],
)
def test_substitution(text, expected):
    assert Variables({"A": "eu-west-1", "HIDDEN": None}, True).substitute(text) == expected


@pytest.mark.parametrize(
    ("spec", "kind", "source", "named"),
    [
        (
            "chart: {spec: {chart: web, version: 1.x, sourceRef: REF}}",
            "HelmRepository",
            "{url: 'https://example.com'}",
            "web 1.x from https://example.com",
        ),
        (
            "chart: {spec: {chart: web, version: 1.0.0, sourceRef: REF}}",
            "HelmRepository",
            "{type: oci, url: 'oci://example.com/charts'}",
            "oci://example.com/charts/web 1.0.0",
        ),
        (
            "chartRef: REF",
            "OCIRepository",
            "{url: 'oci://example.com/web', ref: {tag: 1.0.0, semver: 2.x}}",
            "oci://example.com/web 2.x",
        ),
        (
            "chart: {spec: {chart: ./charts/web, sourceRef: REF}}",
            "GitRepository",
            "{url: 'https://example.com/web', ref: {branch: main, tag: v1}}",
            "charts/web in https://example.com/web v1",
        ),
    ],
)
def test_a_remote_chart_is_named_through_its_source(repo, spec, kind, source, named):
    release = RELEASE + "  " + spec.replace("REF", f"{{kind: {kind}, name: theirs}}")
    repo.render({"web.yaml": release, "sources/theirs.yaml": SOURCE.format(kind, source)})
    assert [str(use.remote) for use in repo.result.remotes] == [named]


def test_the_version_is_the_one_that_an_overlay_sets(repo, kustomize):
    spec = "  chart: {spec: {chart: a, sourceRef: {kind: HelmRepository, name: theirs}}}"
    overlay = """
        resources: [web.yaml]
        patches:
          - target: {kind: HelmRelease}
            patch: '[{"op": "add", "path": "/spec/chart/spec/version", "value": "2.0.0"}]'
        """
    source = SOURCE.format("HelmRepository", "{url: 'https://example.com'}")
    repo.render({"a/web.yaml": RELEASE + spec, "a/kustomization.yaml": overlay, "s.yaml": source})
    assert [use.remote.version for use in repo.result.remotes] == ["2.0.0"]


@pytest.mark.parametrize(("secret", "kind"), [(SECRET, "encrypted"), ("", "unknown-value")])
def test_values_that_cannot_be_read_may_replace_the_defaults(charted, gaps, secret, kind):
    inline = "  values: {nodeSelector: {disk: ssd}}"
    charted.render({"web.yaml": LOCAL + FROM_SECRET + inline, "secret.yaml": secret})
    assert gaps() == [f"{kind} web.yaml:6"]
    assert charted.pod()["nodeSelector"].data == {"disk": "ssd", "pool": None}
    assert charted.pod()["tolerations"].unknown


def test_inline_tolerations_have_the_last_word(charted):
    inline = "  values: {tolerations: [{key: gpu}]}"
    charted.render({"web.yaml": LOCAL + FROM_SECRET + inline, "secret.yaml": SECRET})
    assert charted.pod()["tolerations"].literal


def test_a_secret_for_one_path_hides_only_that(charted, gaps, selectors):
    reference = "  valuesFrom: [{kind: Secret, name: hidden, targetPath: auth.password}]"
    charted.render({"web.yaml": LOCAL + reference})
    assert (gaps(), selectors()) == ([], {"web": {"pool": "laptop"}})


def test_a_target_path_edits_the_inline_values(charted):
    more = """\
  valuesFrom:
    - {kind: ConfigMap, name: a, valuesKey: k, targetPath: nodeSelector.pool}
    - {kind: ConfigMap, name: a, valuesKey: k, targetPath: "tolerations[0].value"}
  values: {nodeSelector: {pool: inline}, tolerations: [{key: pool}]}
"""
    holder = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {k: gpu}"
    charted.render({"web.yaml": LOCAL + more, "a.yaml": holder})
    assert charted.pod()["nodeSelector"].data == {"pool": "gpu"}
    assert charted.pod()["tolerations"].data == [{"key": "pool", "value": "gpu"}]


def test_a_null_deletes_what_a_values_file_set(charted, selectors):
    release = LOCAL.replace("chart: chart", "chart: chart, valuesFiles: [live.yaml]")
    files = {"live.yaml": "nodeSelector: {disk: ssd, zone: a}"}
    charted.render({**files, "web.yaml": release + "  values: {nodeSelector: {disk: null}}"})
    assert selectors() == {"web": {"zone": "a"}}


def test_hooks_that_are_switched_off_do_not_run(charted, selectors):
    template = (charted.folder / "chart/templates/web.yaml").read_text()
    hook = template.replace("{{ .Release.Name }}", "hook, annotations: {helm.sh/hook: pre-install}")
    off = "  install: {disableHooks: true}\n  upgrade: {disableHooks: true}"
    charted.render({"web.yaml": LOCAL + off, "chart/templates/hook.yaml": hook})
    assert list(selectors()) == ["web"]


def test_helm_is_named_where_its_versions_differ(charted):
    assert charted.render().notices == []
    (notice,) = charted.render({"chart/values.yaml": "nodeSelector: {a: b, c: null}"}).notices
    assert notice.startswith(
        ("Charts were rendered with helm 3.", "Charts were rendered with helm 4.")
    )
