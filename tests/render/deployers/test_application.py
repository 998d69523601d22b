import pytest

APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  destination: {name: prod, namespace: shop}
"""
URL = "repoURL: 'https://example.com/shop.git'"


def application(source):
    return {"web.yaml": f"{APPLICATION}  source: {{{URL}, {source}}}"}


@pytest.mark.parametrize(
    ("path", "origin", "kind"),
    [
        ("apps/wbe", "", "missing-file"),
        ("deploy", "git@example.com:shop.git", "missing-file"),
        ("deploy", "ssh://git@example.com:2222/shop.git", "missing-file"),
        ("deploy", "", "remote-base"),
        ("apps/wbe", "https://example.com/platform", "remote-base"),
    ],
)
def test_a_path_that_is_not_here(repo, gaps, path, origin, kind):
    config = f'[remote "origin"]\n\turl = {origin}\n' if origin else ""
    repo.render({**application(f"path: {path}"), "apps/web/a.yaml": "", ".git/config": config})
    assert gaps() == [f"{kind} web.yaml:6"]


def test_a_linked_worktree_knows_its_own_url(repo, gaps):
    (repo.folder / ".git").rmdir()
    git = {
        ".git": "gitdir: ../main/.git/worktrees/topic\n",
        "../main/.git/worktrees/topic/commondir": "../..\n",
        "../main/.git/config": '[remote "origin"]\n\turl = git@example.com:shop.git\n',
    }
    repo.render({**application("path: deploy"), **git})
    assert gaps() == ["missing-file web.yaml:6"]


def test_a_remote_chart_is_named(repo):
    repo.render(application("chart: web, targetRevision: 1.2.3"))
    (use,) = repo.result.remotes
    assert (use.remote.name, use.remote.version) == ("web", "1.2.3")


def test_parameters(charted, selectors):
    parameters = """[
        {name: nodeSelector.tier, value: '1', forceString: true},
        {name: nodeSelector.tier, value: '2'},
        {name: nodeSelector.pool, value: $ARGOCD_APP_NAMESPACE}]"""
    files = "fileParameters: [{name: nodeSelector.zone, path: zone.txt}]"
    source = f"path: chart, helm: {{parameters: {parameters}, {files}}}"
    charted.render({**application(source), "chart/zone.txt": "a"})
    assert selectors() == {"web": {"tier": "1", "pool": "shop", "zone": "a"}}


def test_a_named_values_file_keeps_its_place_among_a_glob(charted, selectors):
    files = {f"env/{name}/values.yaml": f"nodeSelector: {{pool: {name}}}" for name in "ab"}
    source = "path: chart, helm: {valueFiles: [/env/b/values.yaml, '../env/**/*.yaml']}"
    charted.render({**application(source), **files})
    assert selectors() == {"web": {"pool": "a"}}


@pytest.mark.parametrize(
    ("option", "kind"),
    [
        ("helm: {valueFiles: [gone.yaml]}", "missing-file"),
        ("helm: {valueFiles: ['https://example.com/values.yaml']}", "remote-base"),
        ("helm: {postRenderer: a}", "not-evaluated"),
        ("plugin: {name: vault}", "not-evaluated"),
    ],
)
def test_what_cannot_be_followed_hides_the_defaults(charted, gaps, selectors, option, kind):
    charted.render(application(f"path: chart, {option}"))
    assert (gaps(), selectors()) == ([f"{kind} web.yaml:6"], {"web": {"pool": None}})


def test_the_chart_is_told_the_versions(charted, selectors):
    template = (charted.folder / "chart/templates/web.yaml").read_text()
    told = 'v{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has "a/v1" }}'
    source = "path: chart, helm: {kubeVersion: 1.28.3, apiVersions: [a/v1]}"
    files = {"chart/templates/web.yaml": template.replace("{{ .Release.Name }}", told)}
    charted.render({**application(source), **files})
    assert list(selectors()) == ["v28-true"]


def test_an_override_file_merges_into_the_values(charted, where):
    override = "helm:\n  valuesObject:\n    nodeSelector: {pool: gpu}"
    source = "path: chart, helm: {valuesObject: {nodeSelector: {disk: ssd, pool: a}}}"
    charted.render({**application(source), "chart/.argocd-source-web.yaml": override})
    selector = charted.pod()["nodeSelector"]
    assert selector.data == {"disk": "ssd", "pool": "gpu"}
    assert where(selector["pool"]) == "chart/.argocd-source-web.yaml:3"


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ("", {"own": "a", "team": "web"}),
        ("labelWithoutSelector: true", {"own": "a"}),
        ("labelWithoutSelector: true, labelIncludeTemplates: true", {"own": "a", "team": "web"}),
    ],
)
def test_common_labels(repo, kustomize, options, labels):
    repo.base()
    source = f"path: base, kustomize: {{commonLabels: {{team: $ARGOCD_APP_NAME}}, {options}}}"
    own = "resources: [web.yaml]\ncommonLabels: {own: a}"
    repo.render({**application(source), "base/kustomization.yaml": own})
    assert repo.only().top.at("spec.template.metadata.labels").data == labels


def test_a_directory_leaves_out_what_is_excluded_or_skipped(repo, selectors):
    repo.base("apps")
    text = (repo.folder / "apps/web.yaml").read_text()
    files = {f"apps/{name}/a.yaml": text.replace("name: web", f"name: {name}") for name in "abcd"}
    files["apps/d/a.yaml"] += "# +argocd:skip-file-rendering"
    source = "path: apps, directory: {recurse: true, exclude: '{a,b}/*.yaml'}"
    repo.render({**application(source), **files})
    deployed = [d.name for d in repo.result.documents if d.origin.destination == "prod"]
    assert deployed == ["c", "web"]


def test_managed_namespace_metadata_makes_a_namespace(repo, where):
    policy = """\
  syncPolicy:
    syncOptions: [CreateNamespace=true]
    managedNamespaceMetadata:
      annotations: {openshift.io/node-selector: pool=gpu}
"""
    repo.render({"web.yaml": APPLICATION + policy})
    namespace = repo.only("Namespace", name="shop").top
    assert where(namespace.at("metadata.annotations")["openshift.io/node-selector"]) == "web.yaml:9"


@pytest.mark.parametrize(
    "scheme",
    ["secrets://", "secrets://?", "secrets://sops!", "secrets+age-import:///keys/age.txt?"],
)
def test_a_values_file_behind_helm_secrets_is_no_download(charted, selectors, gaps, scheme):
    source = f"path: chart, helm: {{valueFiles: ['{scheme}../own.yaml']}}"
    own = "nodeSelector: {pool: web}\ntoken: ENC[AES256_GCM,data:eA==]\nsops: {version: 3.9.0}"
    charted.render({**application(source), "own.yaml": own})
    assert selectors() == {"web": {"pool": "web"}}
    assert not charted.result.remotes and not gaps()


@pytest.mark.parametrize(
    ("name", "pool", "kinds"),
    [
        ("secrets://gone.yaml", "laptop", ["missing-file"]),
        ("secrets://?gone.yaml", "laptop", []),
        ("s3://bucket/own.yaml", None, ["unknown-value"]),
    ],
)
def test_a_plugins_values_file_that_is_not_here(charted, selectors, gaps, name, pool, kinds):
    charted.render(application(f"path: chart, helm: {{valueFiles: ['{name}']}}"))
    assert selectors() == {"web": {"pool": pool}}
    assert gaps() == [f"{kind} web.yaml:6" for kind in kinds]
    assert not charted.result.remotes
