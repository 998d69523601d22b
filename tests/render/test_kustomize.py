import pytest

from placement_lint.render.tracing import written
from placement_lint.sources.embedded import embedded_documents

pytestmark = pytest.mark.usefixtures("kustomize")

PATCH = """
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      template:
        spec:
          nodeSelector:
            disk: ssd
          tolerations:
            - key: gpu
              operator: Exists
    """
PATCHED = "resources: [../base]\npatches: [{path: patch.yaml}]"


@pytest.fixture(autouse=True)
def base(repo):
    repo.base()


def test_strategic_patch(repo, where):
    repo.render({"prod/kustomization.yaml": PATCHED, "prod/patch.yaml": PATCH})
    pod = repo.pod("prod")
    assert pod["nodeSelector"].data == {"pool": "web", "disk": "ssd"}
    assert where(pod["nodeSelector"]["pool"]) == "base/web.yaml:10"
    assert where(pod["nodeSelector"]["disk"]) == "prod/patch.yaml:9"
    assert where(pod["tolerations"].items()[0]["operator"]) == "prod/patch.yaml:12"
    assert where(pod["tolerations"].items()[0]["effect"]) == "prod/patch.yaml:11"
    assert where(pod["affinity"]) == "base/web.yaml:8"
    assert repo.replaced(pod["tolerations"]) == ["base/web.yaml:11"]
    assert pod.document.origin.entry_points == ("prod/kustomization.yaml",)
    assert repo.standing == []


def test_overlays_lead_to_one_place_in_their_base(repo, where):
    overlay = "resources: [../base]\nnamePrefix: {0}-\nnamespace: {0}"
    repo.render({f"{name}/kustomization.yaml": overlay.format(name) for name in "abc"})
    assert repo.labels == ["a", "b", "c"]
    assert {where(repo.pod(name)["tolerations"].items()[0]) for name in "abc"} == {
        "base/web.yaml:12"
    }
    assert where(repo.only(label="a").top.at("metadata.name")) == "base/web.yaml:4"


def test_inline_json_patch_and_settings(repo, where):
    overlay = """
        resources: [../base]
        replicas:
          - {name: web, count: 5}
        patches:
          - target: {kind: Deployment, name: w.*}
            patch: |
              - op: add
                path: /spec/template/spec/tolerations/0
                value:
                  key: first
              - op: replace
                path: /spec/template/spec/nodeSelector/pool
                value: gpu
        """
    repo.render({"prod/kustomization.yaml": overlay})
    pod = repo.pod()
    keys = [where(item["key"]) for item in pod["tolerations"].items()]
    assert keys == ["prod/kustomization.yaml:10", "base/web.yaml:12"]
    assert where(pod["nodeSelector"]["pool"]) == "prod/kustomization.yaml:13"
    assert where(pod.document.top.at("spec.replicas")) == "prod/kustomization.yaml:3"
    assert repo.replaced(pod["tolerations"]) == []
    assert repo.standing == []


@pytest.mark.parametrize(
    "patch",
    [
        "[{op: remove, path: /spec/template/spec/tolerations}]",
        "{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {tolerations: null}}}}",
        "{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {tolerations: []}}}}",
    ],
)
def test_removed_list_is_still_known(repo, where, patch):
    overlay = "resources: [../base]\npatches: [{path: p.yaml, target: {kind: Deployment}}]"
    patch = patch.replace("[{op: remove,", "- {op: remove,").removesuffix("]")
    repo.render({"prod/kustomization.yaml": overlay, "prod/p.yaml": "---\n" + patch})
    tolerations = repo.pod()["tolerations"]
    assert not tolerations.items()
    assert where(tolerations) == "prod/p.yaml:2"
    assert repo.replaced(tolerations) == ["base/web.yaml:11"]


def test_component_goes_before_the_overlays_own_patch(repo, where):
    repo.render(
        {
            "gpu/kustomization.yaml": "kind: Component\npatches: [{path: patch.yaml}]",
            "gpu/patch.yaml": PATCH,
            "prod/kustomization.yaml": PATCHED + "\ncomponents: [../gpu]",
            "prod/patch.yaml": PATCH,
        }
    )
    tolerations = repo.pod()["tolerations"]
    assert where(tolerations) == "prod/patch.yaml:10"
    assert repo.replaced(tolerations) == ["base/web.yaml:11", "gpu/patch.yaml:10"]


def test_base_included_twice(repo, where):
    repo.render(
        {
            "a/kustomization.yaml": "resources: [../base]\nnameSuffix: -a",
            "b/kustomization.yaml": PATCHED + "\nnameSuffix: -b",
            "b/patch.yaml": PATCH,
            "all/kustomization.yaml": "resources: [../a, ../b]",
        }
    )
    assert where(repo.pod(name="web-a")["tolerations"]) == "base/web.yaml:11"
    assert where(repo.pod(name="web-b")["tolerations"]) == "b/patch.yaml:10"


def test_replacement_gives_the_nearest_place(repo, where):
    overlay = """
        resources: [../base]
        replacements:
          - source: {kind: Deployment, fieldPath: kind}
            targets: [{select: {name: web}, fieldPaths: [spec.template.spec.nodeSelector.pool]}]
        """
    repo.render({"prod/kustomization.yaml": overlay})
    assert where(repo.pod()["nodeSelector"]["pool"]) == "base/web.yaml:10?"


def test_generated_config_map_leads_to_its_file(repo, where):
    repo.render(
        {
            "app/kustomization.yaml": "configMapGenerator: [{name: c, files: [v=config.yaml]}]",
            "app/config.yaml": "# Pods\nworker:\n  nodeSelector: {pool: a}\n",
        }
    )
    string = repo.only("ConfigMap").top.at("data.v")
    assert where(string) == "app/config.yaml:2"
    (inner,) = embedded_documents(string)
    assert written(inner.top.at("worker.nodeSelector")).field.span[:2] == ("app/config.yaml", 3)


@pytest.mark.parametrize("target", ["{name: other}", "{labelSelector: tier=batch}"])
def test_patch_that_meets_nothing_is_checked_as_it_stands(repo, target):
    overlay = f"resources: [../base]\npatches: [{{path: patch.yaml, target: {target}}}]"
    repo.render({"prod/kustomization.yaml": overlay, "prod/patch.yaml": PATCH})
    assert repo.standing == ["prod/patch.yaml"]


def test_failed_build_leaves_its_files_standing(repo):
    repo.render(
        {
            "dev/kustomization.yaml": "resources: [../base]",
            "prod/kustomization.yaml": PATCHED,
            "prod/patch.yaml": PATCH.replace("name: web", "name: other"),
        }
    )
    assert repo.labels == ["dev"]
    assert repo.skipped["prod/kustomization.yaml"].startswith("kustomize failed (no resource match")
    assert repo.standing == ["base/web.yaml", "prod/patch.yaml"]


def test_base_outside_the_scan(repo, where):
    repo.render({"prod/kustomization.yaml": "resources: [../base]"}, targets=["prod"])
    assert where(repo.pod("prod")["nodeSelector"]) == "base/web.yaml:9"


def test_unsaved_text_is_what_gets_built(repo):
    edited = (repo.folder / "base/web.yaml").read_bytes().replace(b"pool: web", b"pool: new")
    repo.render(buffers={"base/web.yaml": edited})
    assert repo.pod()["nodeSelector"].data == {"pool": "new"}


def test_only_what_can_matter_is_built(repo):
    repo.write(
        {
            "dev/kustomization.yaml": "resources: [../base]",
            "prod/kustomization.yaml": PATCHED,
            "prod/patch.yaml": PATCH,
            "plain/kustomization.yaml": "resources: [app.yaml]",
            "plain/app.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: plain}",
            "nodes/kustomization.yaml": "resources: [pool.yaml]",
            "nodes/pool.yaml": "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: a}",
        }
    )
    repo.render()
    assert repo.labels == ["dev", "nodes", "prod"]
    repo.render(nodes_known=True, focus=frozenset({"prod/patch.yaml"}))
    assert repo.labels == ["nodes", "prod"]
    repo.render(nodes_known=True, focus=frozenset({"nodes/pool.yaml"}))
    assert repo.labels == ["dev", "nodes", "plain", "prod"]
    repo.render(mode="never")
    assert (repo.labels, repo.skipped) == ([], {})
