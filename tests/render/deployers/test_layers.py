import pytest

from placement_lint.render.deployers.flux.substitution import Variables

FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
  sourceRef: {{kind: GitRepository, name: flux-system}}
  path: {path}
"""
RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: flux-system}
spec:
  targetNamespace: shop
  chart:
    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}
  valuesFrom:
    - {kind: ConfigMap, name: defaults}
  values:
    tolerations:
      - key: inline
"""
CONFIG_MAP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: defaults, namespace: flux-system}
data:
  values.yaml: |
    nodeSelector: {pool: gpu}
    tolerations: [{key: gpu}]
"""
APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web, namespace: argocd}
spec:
  destination: {name: prod, namespace: shop}
"""
GENERATED = {
    "app/release.yaml": RELEASE,
    "app/values.yaml": "nodeSelector: {pool: gpu}\ntolerations: [{key: gpu}]",
    "app/kustomization.yaml": """
        namespace: flux-system
        resources: [release.yaml]
        configMapGenerator:
          - {name: defaults, files: [values.yaml], options: {disableNameSuffixHash: true}}
        """,
}


def test_flux_patches_components_and_variables(repo, where, kustomize):
    repo.base()
    additions = """\
  targetNamespace: shop
  components: [../zone]
  postBuild:
    substitute: {POOL: gpu}
    substituteFrom: [{kind: ConfigMap, name: settings}]
  patches:
    - target: {kind: Deployment}
      patch: |
        - op: replace
          path: /spec/template/spec/nodeSelector/pool
          value: ${POOL}
"""
    component = """
        kind: Component
        patches:
          - target: {kind: Deployment}
            patch: |
              - {op: add, path: /spec/template/spec/nodeSelector/zone, value: "${ZONE}"}
        """
    settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {ZONE: a}"
    repo.render(
        {
            "clusters/prod/web.yaml": FLUX.format(name="web", path="./base") + additions,
            "clusters/prod/settings.yaml": settings,
            "clusters/dev/settings.yaml": settings.replace("ZONE: a", "ZONE: b"),
            "zone/kustomization.yaml": component,
        }
    )
    pod = repo.pod("base via clusters/prod/web.yaml")
    assert pod["nodeSelector"].data == {"pool": "gpu", "zone": "a"}
    assert where(pod["nodeSelector"]["pool"]) == "clusters/prod/web.yaml:17"
    assert where(pod["nodeSelector"]["zone"]) == "zone/kustomization.yaml:5"
    assert pod.document.namespace == "shop"
    assert pod.document.origin.entry_points == ("clusters/prod/web.yaml", "base/kustomization.yaml")
    assert repo.only().origin is pod.document.origin
    assert repo.standing == []


def test_flux_bootstrap_deploys_itself_and_the_rest(repo, where, kustomize):
    repo.base("apps/web")
    repo.render(
        {
            "prod/flux-system/kustomization.yaml": "resources: [sync.yaml]",
            "prod/flux-system/sync.yaml": FLUX.format(name="flux-system", path="./prod"),
            "prod/apps.yaml": FLUX.format(name="apps", path="./apps"),
        }
    )
    assert where(repo.pod()["tolerations"]) == "apps/web/web.yaml:11"
    assert repo.only().home == "prod/apps.yaml"


@pytest.mark.parametrize(
    ("text", "complete", "expected"),
    [
        ("${A} $A $${A}", True, "pool-a $A ${A}"),
        ("${A:5} ${A:0:4} ${A/-/_}", True, "a pool pool_a"),
        ("${B} ${B:=x}", True, "${B} x"),
        ("${B:=x} ${A:=x}", False, "${B:=x} pool-a"),
    ],
)
def test_substitution(text, complete, expected):
    assert Variables({"A": "pool-a"}, complete).substitute(text) == expected


def test_values_of_a_remote_chart_merge_with_no_program(repo, where):
    repo.render({"release.yaml": RELEASE, "defaults.yaml": CONFIG_MAP}, mode="never")
    values = repo.only("")
    assert values.top.data == {"nodeSelector": {"pool": "gpu"}, "tolerations": [{"key": "inline"}]}
    assert (values.namespace, values.origin.rendered) == ("shop", False)
    assert where(values.top.at("nodeSelector.pool")) == "defaults.yaml:6"
    assert where(values.top["tolerations"].items()[0]) == "release.yaml:12"
    assert repo.replaced(values.top["tolerations"]) == ["defaults.yaml:7"]
    assert repo.standing == []
    assert not repo.only("HelmRelease").top.at("spec.values")
    assert not repo.only("ConfigMap").top["data"]["values.yaml"]


@pytest.mark.parametrize("mode", ["never", "auto"])
def test_values_from_a_generated_config_map(repo, where, kustomize, mode):
    repo.render(GENERATED, mode=mode)
    values = repo.only("").top
    assert where(values.at("nodeSelector.pool")) == "app/values.yaml:1"
    assert where(values["tolerations"]) == "app/release.yaml:11"
    assert repo.replaced(values["tolerations"]) == ["app/values.yaml:2"]
    assert repo.standing == []


def test_local_chart_behind_a_patched_release(repo, where, kustomize, helm):
    repo.chart()
    overlay = """
        resources: [../app]
        patches:
          - target: {kind: HelmRelease}
            patch: |
              - {op: replace, path: /spec/values/tolerations, value: [{key: prod}]}
        """
    repo.render({**GENERATED, "prod/kustomization.yaml": overlay})
    pod = repo.pod()
    assert where(pod["tolerations"].items()[0]["key"]) == "prod/kustomization.yaml:5"
    assert where(pod["nodeSelector"]["pool"]) == "app/values.yaml:1"
    lost = ["chart/values.yaml:3", "app/values.yaml:2", "app/release.yaml:11"]
    assert repo.replaced(pod["tolerations"]) == lost
    assert pod.document.namespace == "shop"
    assert repo.standing == []


def test_post_renderer(repo, where, kustomize, helm):
    repo.chart()
    renderer = """\
  postRenderers:
    - kustomize:
        patches:
          - target: {kind: Deployment}
            patch: |
              - {op: add, path: /spec/template/spec/tolerations/-, value: {key: late}}
"""
    repo.render({"release.yaml": RELEASE + renderer, "defaults.yaml": CONFIG_MAP})
    keys = [where(item["key"]) for item in repo.pod()["tolerations"].items()]
    assert keys == ["release.yaml:12", "release.yaml:18"]


def test_application_with_a_local_chart(repo, where, helm):
    repo.chart()
    source = """\
  source:
    path: chart
    helm:
      valueFiles: [values-prod.yaml]
      values: "replicas: 9"
      valuesObject: {nodeSelector: {disk: ssd}}
      parameters:
        - name: tolerations[0].effect
          value: NoSchedule
"""
    repo.render(
        {"web.yaml": APPLICATION + source, "chart/values-prod.yaml": "tolerations: [{key: gpu}]"}
    )
    assert repo.labels == ["chart with values-prod.yaml via Application web", "web.yaml"]
    pod = repo.pod()
    (toleration,) = pod["tolerations"].items()
    assert where(toleration["key"]) == "chart/values-prod.yaml:1"
    assert where(toleration["effect"]) == "web.yaml:14"
    assert where(pod["nodeSelector"]["disk"]) == "web.yaml:11"
    assert pod.document.top.at("spec.replicas").data == 1
    assert (pod.document.origin.destination, pod.document.namespace) == ("prod", "shop")


def test_application_with_values_from_another_source(repo, where):
    sources = """\
  sources:
    - chart: web
      helm:
        valueFiles: [$values/env/*.yaml]
    - ref: values
"""
    files = {
        "env/a.yaml": "nodeSelector: {pool: a, os: x}",
        "env/b.yaml": "nodeSelector: {pool: b}",
    }
    repo.render({"web.yaml": APPLICATION + sources, **files}, mode="never")
    selector = repo.only("").top["nodeSelector"]
    assert [where(selector[key]) for key in ("os", "pool")] == ["env/a.yaml:1", "env/b.yaml:1"]
    assert repo.standing == ["web.yaml"]


def test_application_with_a_kustomization(repo, where, kustomize):
    repo.base()
    source = "  source:\n    path: base\n    kustomize:\n      replicas: [{name: web, count: 7}]\n"
    repo.render({"web.yaml": APPLICATION + source})
    assert repo.labels == ["base via Application web"]
    assert where(repo.only().top.at("spec.replicas")) == "web.yaml:9"


def test_application_with_plain_manifests(repo, where):
    repo.base()
    (repo.folder / "base/kustomization.yaml").unlink()
    repo.render({"web.yaml": APPLICATION + "  source: {path: base}"})
    assert (repo.only().origin.destination, repo.only().namespace) == ("prod", "shop")
    assert where(repo.pod()["tolerations"]) == "base/web.yaml:11"


def test_helmfile(repo, where):
    helmfile = """
        releases:
          - name: web
            namespace: shop
            chart: example/web
            values:
              - common.yaml
              - nodeSelector: {pool: gpu}
        """
    common = "tolerations: [{key: gpu}]"
    repo.render({"helmfile.yaml": helmfile, "common.yaml": common}, mode="never")
    values = repo.only("", "release web via helmfile.yaml")
    assert values.namespace == "shop"
    assert where(values.top["tolerations"]) == "common.yaml:1"
    assert where(values.top["nodeSelector"]) == "helmfile.yaml:7"
    assert repo.standing == []
