"""What is left of a kustomization or a chart is rendered when a piece of it cannot be had."""

import pytest

from placement_lint.render.kustomize.graph import Graph

REMOTE = "https://example.invalid/addons.git//metrics?ref=v1"
REDIS = "dependencies:\n- {name: redis, version: 1.0.0, repository: 'https://example.invalid'}\n"


def patch(name, pool):
    spec = f"{{template: {{spec: {{nodeSelector: {{pool: {pool}}}}}}}}}"
    return f"apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: {name}}}\nspec: {spec}\n"


def gaps(repo):
    return [(gap.kind, f"{gap.path}:{gap.line}") for gap in repo.result.gaps]


@pytest.mark.usefixtures("kustomize")
class TestKustomize:
    @pytest.fixture(autouse=True)
    def base(self, repo):
        repo.base()

    @pytest.mark.parametrize(
        "listed", ["patches: [path: p.yaml]", "patchesStrategicMerge: [p.yaml]"]
    )
    def test_patch_on_the_missing_part_stands_as_a_fragment(self, repo, where, listed):
        repo.render(
            {
                "prod/kustomization.yaml": f"resources:\n- ../base\n- {REMOTE}\n{listed}",
                "prod/p.yaml": patch("metrics", "a") + "---\n" + patch("web", "b"),
            }
        )
        assert gaps(repo) == [("remote-base", "prod/kustomization.yaml:3")]
        assert where(repo.pod()["nodeSelector"]["pool"]) == "prod/p.yaml:9"
        assert repo.standing == ["prod/p.yaml"]
        assert not repo.only().is_partial

    def test_all_that_needs_a_missing_object_goes_with_it(self, repo):
        overlay = f"""
            resources: [../base, '{REMOTE}']
            replicas: [{{name: metrics, count: 3}}, {{name: web, count: 5}}]
            configMapGenerator: [{{name: theirs, behavior: merge, files: [values.yaml]}}]
            vars: [{{name: A, objref: {{apiVersion: v1, kind: Service, name: metrics}}}}]
            """
        repo.render(
            {"prod/kustomization.yaml": overlay, "prod/values.yaml": "nodeSelector: {a: b}"}
        )
        assert repo.only().top.at("spec.replicas").integer == 5
        assert (len(gaps(repo)), repo.standing) == (1, ["prod/values.yaml"])

    def test_patch_names_an_object_as_an_overlay_renamed_it(self, repo):
        repo.render(
            {
                "a/kustomization.yaml": f"resources: [../base, '{REMOTE}']\nnamePrefix: a-",
                "b/kustomization.yaml": "resources: [../a]\nnamePrefix: b-",
                "c/kustomization.yaml": "resources: [../b]\npatches: [path: p.yaml]",
                "c/p.yaml": patch("a-web", "b"),
            }
        )
        assert (repo.pod()["nodeSelector"]["pool"].raw, repo.standing) == ("b", [])

    def test_each_missing_piece_is_a_gap_at_its_line(self, repo):
        overlay = """
            resources: [../base]
            generators: [secrets.yaml]
            secretGenerator:
              - {name: settings, envs: [.env]}
            helmCharts: [{name: redis, repo: "https://example.invalid"}]
            """
        ksops = "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}"
        repo.render({"prod/kustomization.yaml": overlay, "prod/secrets.yaml": ksops})
        assert gaps(repo) == [
            ("not-evaluated", "prod/kustomization.yaml:2"),
            ("missing-file", "prod/kustomization.yaml:4"),
            ("remote-chart", "prod/kustomization.yaml:5"),
        ]
        assert not repo.only().is_partial

    @pytest.mark.parametrize(
        ("setting", "is_partial"),
        [
            (f"components: ['{REMOTE}']", True),
            ("patches: [{path: gone.yaml}]", True),
            ("patches: [{path: gone.yaml, target: {kind: Service}}]", False),
        ],
    )
    def test_missing_patch_may_add_to_what_it_selects(self, repo, setting, is_partial):
        repo.render({"prod/kustomization.yaml": f"resources: [../base]\n{setting}"})
        assert repo.only().is_partial is is_partial

    def test_files_that_git_crypt_has_locked(self, repo):
        overlay = "resources: [../base, a.yaml]\nsecretGenerator: [{name: b, envs: [b.env]}]"
        locked = dict.fromkeys(("prod/a.yaml", "prod/b.env"), "\0GITCRYPT\0\1\2")
        repo.render({"prod/kustomization.yaml": overlay, **locked})
        assert ([kind for kind, _ in gaps(repo)], repo.labels) == (["encrypted"] * 2, ["prod"])

    def test_replacement_from_a_missing_file_is_unknown(self, repo):
        overlay = """
            resources: [../base]
            configMapGenerator: [{name: settings, envs: [.env]}]
            replacements:
              - source: {kind: ConfigMap, name: settings, fieldPath: data.POOL}
                targets:
                  - {select: {kind: Deployment}, fieldPaths: [spec.template.spec.nodeSelector.pool]}
            """
        repo.render({"prod/kustomization.yaml": overlay})
        assert repo.pod()["nodeSelector"]["pool"].unknown
        assert repo.pod()["tolerations"].literal

    def test_nothing_but_a_remote_base(self, repo):
        overlay = f"resources: ['{REMOTE}']\npatches: [path: p.yaml]"
        repo.render({"prod/kustomization.yaml": overlay, "prod/p.yaml": patch("metrics", "a")})
        assert (len(gaps(repo)), repo.standing) == (1, ["prod/p.yaml"])

    @pytest.mark.parametrize(("patched", "is_partial"), [("web", True), ("other", False)])
    def test_overlays_below_a_broken_root(self, repo, where, patched, is_partial):
        root = "resources: [../app, broken.yaml]\nnamespace: shop\npatches: [path: p.yaml]"
        repo.render(
            {
                "app/kustomization.yaml": "resources: [../base]\npatches: [path: p.yaml]",
                "app/p.yaml": patch("web", "a"),
                "prod/kustomization.yaml": root,
                "prod/broken.yaml": "no: kind",
                "prod/p.yaml": patch(patched, "b"),
            }
        )
        assert gaps(repo) == [("failed-build", "prod/kustomization.yaml:1")]
        assert (repo.labels, repo.standing) == (["app via prod"], ["prod/p.yaml"])
        assert where(repo.pod()["nodeSelector"]["pool"]) == "app/p.yaml:4"
        assert (repo.only().namespace, repo.only().is_partial) == ("shop", is_partial)

    def test_a_copy_takes_the_place_of_a_remote_base(self, repo, where, monkeypatch):
        monkeypatch.setattr(Graph, "_remote", lambda *_: "base")
        overlay = f"resources: ['{REMOTE}']\npatches: [path: p.yaml]"
        repo.render({"prod/kustomization.yaml": overlay, "prod/p.yaml": patch("web", "a")})
        assert (gaps(repo), repo.labels, repo.standing) == ([], ["prod"], [])
        assert where(repo.pod()["tolerations"]) == "base/web.yaml:11"


@pytest.mark.usefixtures("helm")
class TestHelm:
    def fragments(self, repo):
        return [d.top.data for d in repo.result.documents if not d.origin.rendered]

    def test_own_templates_are_rendered_and_the_dependencys_values_merged(self, repo, where):
        repo.chart(extra=REDIS)
        repo.render({"chart/values-prod.yaml": "redis:\n  nodeSelector: {pool: cache}"})
        assert gaps(repo) == [("remote-chart", "chart/Chart.yaml:5")]
        assert where(repo.pod("chart")["tolerations"]) == "chart/values.yaml:3"
        assert {"redis": {"nodeSelector": {"pool": "cache"}}} in self.fragments(repo)
        assert (repo.standing, repo.result.unread) == ([], [])

    def test_template_that_needs_the_dependency_is_left_out(self, repo):
        repo.chart(extra=REDIS)
        helper = '{{- define "own" }}{{ include "redis.pod" . }}{{ end }}'
        repo.render(
            {"chart/templates/_own.tpl": helper, "chart/templates/x.yaml": '{{ include "own" . }}'}
        )
        assert "chart/templates/x.yaml" not in repo.result.included
        assert repo.only().name == "web"
        assert self.fragments(repo)[0]["tolerations"]

    def test_subcharts_are_rendered_when_the_parent_needs_the_dependencys_defaults(self, repo):
        repo.chart("shop/charts/web")
        repo.chart("shop", "shop", REDIS)
        repo.render({"shop/templates/x.yaml": "port: {{ .Values.redis.master.port }}"})
        assert repo.only().name == "web"
        assert "shop/charts/web/values.yaml" not in repo.standing

    def test_chart_with_no_template_of_its_own_leaves_its_values_standing(self, repo):
        repo.chart(extra=REDIS)
        (repo.folder / "chart/templates/web.yaml").unlink()
        repo.render()
        assert repo.skipped == {
            "chart/Chart.yaml": "remote dependency redis 1.0.0 from https://example.invalid"
        }
        assert repo.standing == ["chart/values.yaml"]
