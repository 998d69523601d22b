import pytest

from tests.manifests import ON_GPU, TAINTED_GPU, deployment, node_pool

BAD = "[{key: a, effect: Never}]"


def workloads(repo):
    report = repo.run("explain", "--format", "json", "--render", "never").json
    return [workload["name"] for workload in report["workloads"]]


@pytest.mark.parametrize(
    "key",
    [
        "tolerations",
        "extraTolerations",
        "extra_tolerations",
        "podTolerations",
        "webhookTolerations",
    ],
)
def test_other_spellings(repo, key):
    assert repo.write({"values.yaml": f"a:\n  {key}: {BAD}"}).found() == [
        "values.yaml:2 error invalid-toleration"
    ]


def test_fields_side_by_side_are_one_workload(repo):
    text = (
        "a:\n  node_selector: {x: z}\n  extraTolerations: [{key: x}]\n  hookTolerations: [{key: x}]"
    )
    assert workloads(repo.write({"values.yaml": text})) == ["values.yaml:a", "values.yaml:a.hook"]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (f"kind: ConfigMap\ndata:\n  c.yaml: |\n    a:\n      tolerations: {BAD}\n", (5, 30)),
        ("server:\n  tolerations: |\n    - key: a\n      effect: Never\n", (4, 7)),
        (f"a: |\n  b: |\n    tolerations: {BAD}\n", (3, 28)),
        (f'x: 1\na: "b:\\n  tolerations: {BAD}"\n', (2, 4)),
        ("- op: add\n  path: /spec/tolerations/-\n  value: {key: a, effect: Never}\n", (3, 19)),
        (f"- op: replace\n  path: /spec/tolerations\n  value: {BAD}\n", (3, 20)),
    ],
)
def test_lines_point_into_the_real_file(repo, text, place):
    (finding,) = repo.write({"a.yaml": text}).findings()
    assert (finding["line"], finding["column"]) == place


@pytest.mark.parametrize(
    "text",
    [
        "nodeSelector: pool=gpu",
        "nodeSelector: {matchLabels: {a: b}}",
        "nodeSelector: {nodeSelectorTerms: [{matchExpressions: []}]}",
        "nodeSelector: {pool: null}",
        "nodeSelector: {pool: '${POOL}'}",
        "nodeSelector: {pool: <your-pool>}",
        "affinity: {nodeSelector: {a: b}, enablePodAntiAffinity: true}",
        "affinity: {podAntiAffinity: soft}",
        "tolerations: {}",
        "tolerations: [{key: '', operator: '', value: '', effect: ''}]",
        "kind: DaemonSet\ntolerations: [{operator: Exists}]",
        "topologySpreadConstraints: [{topologyKey: zone, matchLabelKeys: [hash]}]",
        "apiVersion: v1\nkind: Pod\nspec: {tolerations: [{key: spark}], containers: [{name: x}]}",
        "apiVersion: nmstate.io/v1\nkind: Policy\nspec: {nodeSelector: {pool: gpu}}",
        "apiVersion: policy.karmada.io/v1\nspec: {tolerations: [{effect: NoSelect}]}",
    ],
)
def test_legal_shapes_that_are_not_a_pods(repo, text):
    assert repo.write({"values.yaml": text, "pool.yaml": TAINTED_GPU}).found() == []


def test_what_a_fragment_says_can_be_a_warning(repo):
    repo.write({"pool.yaml": TAINTED_GPU, "values.yaml": "api:\n  nodeSelector:\n    pool: gpu"})
    (finding,) = repo.findings("--complete-inventory")
    assert (finding["path"], finding["line"], finding["severity"]) == ("values.yaml", 3, "warning")
    assert (finding["related"][0]["path"], finding["related"][0]["line"]) == ("pool.yaml", 12)


NAMELESS = ON_GPU.replace("  namespace: shop\n", "")
SELECTS = "nodeSelector: {pool: gpu}"
TOLERATES = "tolerations: [{key: dedicated, operator: Exists}]"
PATCH = (
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {template: {spec: {%s}}}"
)


@pytest.mark.parametrize(
    "files",
    [
        {"values.yaml": f"global: {{{TOLERATES}}}\napi: {{{SELECTS}}}"},
        {"app.yaml": f"spec:\n  {SELECTS}\n  driver: {{{TOLERATES}}}"},
        {"web/values.yaml": TOLERATES, "web/values-prod.yaml": SELECTS},
        {
            "base.yaml": deployment(tolerations=[{"key": "dedicated", "value": "ml"}]),
            "p.yaml": PATCH % SELECTS,
        },
        {"base.yaml": deployment(nodeSelector={"pool": "gpu"}), "p.yaml": PATCH % TOLERATES},
        {"a.yaml": f"kind: CephCluster\nplacement: {{all: {{{TOLERATES}}}, osd: {{{SELECTS}}}}}"},
        {"values.yaml": f"api: {{enabled: false, {SELECTS}}}"},
        {
            "release.yaml": f"""
                kind: HelmRelease
                spec:
                  values: {{{SELECTS}}}
                  postRenderers:
                    - kustomize:
                        patches: [{{patch: "spec: {{template: {{spec: {{{TOLERATES}}}}}}}"}}]
                """
        },
    ],
)
def test_another_layer_may_supply_what_is_lacking(repo, files):
    assert (
        repo.write({"pool.yaml": TAINTED_GPU, "cpu.yaml": node_pool("cpu"), **files}).found() == []
    )


@pytest.mark.parametrize("other", ["apps/web/values-dev.yaml", "apps/db/values.yaml"])
def test_another_environment_or_chart_is_no_layer(repo, other):
    repo.write({"pool.yaml": TAINTED_GPU, other: TOLERATES, "apps/web/values-prod.yaml": SELECTS})
    assert repo.found() == ["apps/web/values-prod.yaml:1 warning no-eligible-node"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("values-prod.yaml", f"{SELECTS}\ntolerations: []"),
        ("values.yaml", f"webhook: {{{SELECTS}}}\n{TOLERATES}"),
    ],
)
def test_a_list_that_is_replaced_or_for_another_pod_supplies_nothing(repo, path, text):
    repo.write({"pool.yaml": TAINTED_GPU, "values.yaml": TOLERATES, path: text})
    assert repo.found() == [f"{path}:1 warning no-eligible-node"]


@pytest.mark.parametrize(("included", "found"), [("../base", 0), ("../other", 1)])
def test_a_patch_with_no_name_may_alter_what_its_overlay_includes(repo, included, found):
    patch = "[{op: add, path: /spec/template/spec/tolerations, value: [%s]}]"
    patch %= "{key: dedicated, operator: Exists}"
    overlay = (
        f"resources: [{included}]\npatches: [{{target: {{kind: Deployment}}, patch: '{patch}'}}]"
    )
    repo.write({"base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": ON_GPU})
    repo.write({"pool.yaml": TAINTED_GPU, "prod/kustomization.yaml": overlay})
    assert len(repo.found("--render", "never")) == found


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"a.yaml": f"spec: {{targetNamespace: ml, values: {{{SELECTS}}}}}"}, 0),
        ({"a.yaml": f"spec: {{targetNamespace: shop, values: {{{SELECTS}}}}}"}, 1),
        ({"a.yaml": NAMELESS, "kustomization.yaml": "namespace: ml\nresources: [a.yaml]"}, 0),
        ({"a.yaml": NAMELESS, "kustomization.yaml": "resources: [a.yaml]"}, 1),
    ],
)
def test_the_namespace_may_come_from_what_deploys(repo, files, found):
    config = "reserved: [{nodes: {pool: gpu}, namespaces: [ml]}]"
    repo.write({".placement-lint.yaml": config, "pool.yaml": node_pool("gpu"), **files})
    assert len(repo.found("--render", "never")) == found


def test_a_listed_patch_is_a_fragment_even_with_an_image(repo):
    repo.write({"p.yaml": deployment(tolerations=[{"key": "dedicated", "operator": "Exists"}])})
    assert repo.found("--render", "never") == ["p.yaml:17 warning toleration-without-placement"]
    assert (
        repo.write({"kustomization.yaml": "patches: [{path: p.yaml}]"}).found("--render", "never")
        == []
    )


def test_a_value_that_is_not_literal_is_unknown_and_said_so(repo):
    repo.write({"pool.yaml": TAINTED_GPU, "web.yaml": deployment(nodeSelector={"pool": "${POOL}"})})
    repo.write({"cpu.yaml": node_pool("cpu")})
    report = repo.run("check", "--format", "json", "--complete-inventory").json
    assert (report["findings"], [skip["path"] for skip in report["skipped"]]) == ([], ["web.yaml"])
