"""Findings in remote charts and bases stay in the user's files."""

import json
import shutil

import pytest
from ruamel.yaml import YAML

from placement_lint.model.remote import Remote
from tests.charts import CHARTS, application, cached, cached_chart, chart_files, template
from tests.manifests import budget, deployment

pytestmark = [
    pytest.mark.usefixtures("cache"),
    pytest.mark.skipif(not shutil.which("helm"), reason="helm is not on PATH"),
    pytest.mark.skipif(not shutil.which("kustomize"), reason="kustomize is not on PATH"),
]

NODE = """
    apiVersion: v1
    kind: Node
    metadata: {name: only, labels: {pool: system}}
    spec: {taints: [{key: dedicated, value: system, effect: NoSchedule}]}
    """
SYSTEM = {"key": "dedicated", "operator": "Equal", "value": "system", "effect": "NoSchedule"}
OTHER = {"key": "other", "operator": "Exists"}
EVERYWHERE = {"tolerations": [SYSTEM]} | {
    k: {"tolerations": [SYSTEM]} for k in ("webhook", "check")
}
BASE = "https://git.example.com/team/base"
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: operator}
spec:
  template:
    spec:
      tolerations: [{key: other, operator: Exists}]
      containers: [{name: main, image: main}]
"""


def findings(repo, *arguments):
    return repo.write({"nodes.yaml": NODE}).findings("--nodes=nodes.yaml", *arguments)


def place(finding):
    return f"{finding['path']}:{finding['line']} {finding['severity']} {finding['rule']}"


def pasted(finding):
    return YAML(typ="safe").load(finding["remedy"].partition("\n")[2])


class TestValuesToPaste:
    def test_one_finding_names_all_that_lack_a_toleration_and_its_values_clear_it(self, repo):
        cached_chart()
        repo.write({"app.yaml": application({"tolerations": [SYSTEM]})})
        (finding,) = findings(repo)
        assert place(finding) == "app.yaml:7 error no-eligible-node"
        assert "Deployment certs-webhook fits no node" in finding["message"]
        assert "The same holds for Job certs-check." in finding["message"]
        values = {"tolerations": [SYSTEM]} | pasted(finding)
        assert values == EVERYWHERE
        assert findings(repo.write({"app.yaml": application(values)})) == []

    def test_a_shared_key_serves_when_all_lack_it(self, repo):
        cached_chart(chart_files(fallback=" | default .Values.global.tolerations"))
        (finding,) = findings(repo.write({"app.yaml": application()}))
        assert pasted(finding) == {"global": {"tolerations": [SYSTEM]}}

    def test_a_list_keeps_the_charts_default_and_a_pod_with_no_key_is_named(self, repo):
        files = chart_files()
        files["values.yaml"] = json.dumps({"webhook": {"tolerations": [OTHER]}, "check": {}})
        files["templates/check.yaml"] = DEPLOYMENT
        cached_chart(files)
        (finding,) = findings(repo.write({"app.yaml": application({"tolerations": [SYSTEM]})}))
        assert pasted(finding) == {"webhook": {"tolerations": [OTHER, SYSTEM]}}
        assert (
            "No value of the chart was found that reaches Deployment operator" in finding["remedy"]
        )

    def test_it_points_at_the_users_value_where_there_is_one(self, repo):
        cached_chart()
        values = EVERYWHERE | {"webhook": {"nodeSelector": {"pool": "system"}}}
        (finding,) = findings(repo.write({"app.yaml": application(values)}))
        assert place(finding) == "app.yaml:10 error no-eligible-node"
        assert pasted(finding) == {"webhook": {"tolerations": [SYSTEM]}}

    def test_a_dependency_takes_them_under_its_alias(self, repo):
        cached_chart()
        entry = f"{{name: certs, alias: tls, version: 1.0.0, repository: '{CHARTS}'}}"
        values = {"tls": EVERYWHERE | {"webhook": {"toleration": [SYSTEM]}}}
        chart = f"apiVersion: v2\nname: outer\nversion: 1.0.0\ndependencies:\n  - {entry}\n"
        repo.write({"Chart.yaml": chart, "values.yaml": json.dumps(values)})
        stranded, unread = findings(repo)
        assert place(stranded) == "Chart.yaml:5 error no-eligible-node"
        assert pasted(stranded) == {"tls": {"webhook": {"tolerations": [SYSTEM]}}}
        assert unread["remedy"].startswith("Did you mean tls.webhook.tolerations?")


class TestUnread:
    def test_a_chart_that_copies_all_its_values_hides_nothing(self, repo):
        files = chart_files()
        files["templates/_all.tpl"] = '{{ define "all" }}{{ deepCopy .Values }}{{ end }}'
        cached_chart(files)
        values = {"tolerations": [SYSTEM], "webhooks": {"tolerations": [SYSTEM]}}
        (finding,) = repo.write({"app.yaml": application(values)}).findings("--select=unread-value")
        assert place(finding) == "app.yaml:10 warning unread-value"
        assert finding["message"].startswith(
            "webhooks.tolerations reaches nothing that the chart certs 1.0.0"
        )
        assert finding["remedy"].startswith("Did you mean webhook.tolerations?")

    def test_values_for_pods_made_later_are_judged_over_the_defaults(self, repo):
        files = chart_files()
        files["values.yaml"] += f"jobs: {json.dumps({'tolerations': [SYSTEM]})}\n"
        secret = "kind: Secret\napiVersion: v1\nmetadata: {name: a}\ndata:\n  jobs: "
        files["templates/jobs.yaml"] = secret + "{{ toYaml .Values.jobs | b64enc }}"
        cached_chart(files)
        for pool, expected in (
            ("system", []),
            ("sytsem", ["app.yaml:10 warning no-eligible-node"]),
        ):
            values = EVERYWHERE | {"jobs": {"nodeSelector": {"pool": pool}}}
            assert [
                *map(place, findings(repo.write({"app.yaml": application(values)})))
            ] == expected


def test_a_default_is_only_a_note_and_the_same_from_the_user_is_not(repo):
    files = chart_files()
    everything = {"webhook": {"tolerations": [{"operator": "Exists"}]}}
    cached_chart(files | {"values.yaml": json.dumps(everything | {"check": {}})})
    (note,) = repo.write({"app.yaml": application()}).findings("--select=empty-key-exists")
    assert place(note) == "app.yaml:7 note empty-key-exists"
    assert note["remedy"].startswith("It is the chart's default for webhook.tolerations")
    repo.write({"app.yaml": application(everything)})
    assert repo.found() == ["app.yaml:10 warning empty-key-exists"]


def test_a_value_is_the_users_also_when_a_library_prints_the_whole_object(repo):
    pod = '(dict "containers" (list (dict "name" "a")) "tolerations" (get $own "tolerations"))'
    top = f'dict "kind" "Pod" "apiVersion" "v1" "metadata" (dict "name" $name) "spec" {pod}'
    loop = "{{ range $name, $own := .Values.pods }}\n---\n---\n{{ toYaml (TOP) }}\n{{ end }}"
    code = loop.replace("TOP", top)
    cached_chart({"Chart.yaml": chart_files()["Chart.yaml"], "templates/all.yaml": code})
    values = {"pods": {"web": {"tolerations": [{"operator": "Exists"}]}}}
    assert repo.write({"app.yaml": application(values)}).found("--select=empty-key-exists") == [
        "app.yaml:10 warning empty-key-exists"
    ]


def test_helm_charts_of_a_kustomization_are_patched_and_traced(repo):
    cached_chart()
    kustomization = f"""
        helmCharts:
          - {{name: certs, version: 1.0.0, repo: '{CHARTS}', valuesFile: values.yaml}}
        patches:
          - target: {{kind: Job}}
            patch: '- {{op: replace, path: /spec/template/spec/tolerations, value: []}}'
        """
    values = EVERYWHERE | {"webhook": {}}
    repo.write({"kustomization.yaml": kustomization, "values.yaml": json.dumps(values)})
    webhook, job = findings(repo)
    assert (webhook["line"], pasted(webhook)) == (2, {"webhook": {"tolerations": [SYSTEM]}})
    assert (job["line"], pasted(job)) == (5, {"tolerations": [SYSTEM]})


def test_a_remote_base_is_mended_by_the_patch_that_is_given(repo):
    files = {
        "deploy/kustomization.yaml": "resources: [../operator.yaml, gone.yaml]\nnamePrefix: a-",
        "operator.yaml": DEPLOYMENT,
    }
    cached(Remote.git(BASE, "v1", "", None), files)
    own = f"namespace: tools\nresources:\n  - {BASE}//deploy?ref=v1\n"
    (finding,) = findings(repo.write({"kustomization.yaml": own}))
    assert (finding["path"], finding["line"]) == ("kustomization.yaml", 3)
    (gap,) = repo.run("check", "--format=json", "--nodes=nodes.yaml").json["coverage"]["gaps"]
    assert (gap["kind"], gap["path"], gap["line"]) == ("missing-file", "kustomization.yaml", 3)
    repo.write({"kustomization.yaml": own + finding["remedy"].partition("\n")[2]})
    assert findings(repo) == []


def test_a_remote_base_reads_no_file_of_the_users(repo):
    cached(Remote.git(BASE, "", "", None), {"kustomization.yaml": "resources: [../private.yaml]"})
    repo.write({"app/kustomization.yaml": f"resources: ['{BASE}']", "private.yaml": DEPLOYMENT})
    assert findings(repo, "app") == []


def test_no_report_shows_a_path_of_the_cache(repo, cache):
    cached_chart()
    repo.write({"app.yaml": application(), "nodes.yaml": NODE})
    reports = [f"--report={name}=../{name}.out" for name in ("sarif", "html", "json", "markdown")]
    texts = [repo.run("check", "--nodes=nodes.yaml", "--min-severity=note", *reports).out]
    texts += [repo.run("explain", "--nodes=nodes.yaml", "--format=json").out]
    texts += [file.read_text() for file in repo.path.parent.glob("*.out")]
    assert len(texts) == 6
    for text in texts:
        assert "certs-webhook" in text
        assert not any(sign in text for sign in ("(downloaded", str(cache), "templates/"))


def test_a_baseline_of_the_values_alone_holds_once_the_chart_is_there(repo):
    wrong = {"nodeSelector": {"pool": "sytsem"}, "tolerations": [SYSTEM]}
    values = EVERYWHERE | {"webhook": wrong}
    assert len(findings(repo.write({"app.yaml": application(values)}))) == 1
    repo.run("check", "--nodes=nodes.yaml", "--write-baseline=accepted.json")
    cached_chart()
    assert findings(repo, "--baseline=accepted.json") == []


def test_a_hook_given_only_the_source_of_a_chart_reports_what_that_strands(repo):
    cached(Remote.chart("oci://registry.example.com/certs", "", "1.0.0", None), chart_files())
    source = """
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: OCIRepository
        metadata: {name: certs}
        spec: {url: 'oci://registry.example.com/certs', ref: {tag: 1.0.0}}
        """
    release = """
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata: {name: certs}
        spec: {chartRef: {kind: OCIRepository, name: certs}}
        """
    repo.write({"source.yaml": source, "release.yaml": release})
    (finding,) = findings(repo, "source.yaml", "--context=.")
    assert place(finding) == "release.yaml:4 error no-eligible-node"


class TestSince:
    @pytest.fixture(autouse=True)
    def _upgrade(self, repo):
        repo.commit({"app.yaml": application(EVERYWHERE), "nodes.yaml": NODE})
        repo.write({"app.yaml": application(EVERYWHERE, version="2.0.0")})

    def cache_new(self):
        files = chart_files(version="2.0.0")
        files["templates/webhook.yaml"] = template("certs-webhook", ".admission")
        cached_chart(files | {"values.yaml": "admission: {}"}, version="2.0.0")

    def test_an_upgrade_shows_what_it_strands(self, repo):
        cached_chart()
        self.cache_new()
        stranded, unread = findings(repo, "--since=HEAD")
        assert place(stranded) == "app.yaml:8 error no-eligible-node"
        assert pasted(stranded) == {"admission": {"tolerations": [SYSTEM]}}
        assert unread["rule"] == "unread-value"

    @pytest.mark.parametrize("side", ["old", "new"])
    def test_one_side_alone_is_a_gap_and_no_change(self, repo, side):
        cached_chart() if side == "old" else self.cache_new()
        result = repo.run("check", "--since=HEAD", "--nodes=nodes.yaml", "--format=json").json
        assert result["findings"] == result["placement_diff"]["moves"] == []
        (gap,) = result["coverage"]["gaps"]
        assert (gap["kind"], gap["line"]) == ("remote-chart", 7)
        assert "with the same --since" in gap["remedy"]
        assert [file["path"] for file in result["placement_diff"]["unchecked"]] == ["app.yaml"]


def test_a_chart_that_insists_on_a_crd_is_told_that_the_cluster_has_it(repo):
    guard = '{{ if not (.Capabilities.APIVersions.Has "a.example/v1") }}{{ fail "no" }}{{ end }}'
    cached_chart(chart_files() | {"templates/monitor.yaml": guard})
    found = findings(repo.write({"app.yaml": application({"tolerations": [SYSTEM]})}))
    assert "certs-webhook" in str(found)


@pytest.mark.parametrize(
    ("name", "added", "remedy"),
    [
        ("templates/webhook.yaml", '{{ required "a name" .Values.name }}', "Set the values"),
        ("Chart.yaml", "kubeVersion: <1.20.0", "kubernetes-version"),
    ],
)
def test_a_chart_that_fails_is_a_gap_at_its_release(repo, name, added, remedy):
    files = chart_files()
    cached_chart(files | {name: files[name] + added})
    out = repo.write({"app.yaml": application()}).run("check", "--format=json").out
    (gap,) = [g for g in json.loads(out)["coverage"]["gaps"] if g["kind"] == "failed-build"]
    assert (gap["path"], gap["line"]) == ("app.yaml", 7)
    assert remedy in gap["remedy"]


def test_values_that_a_chart_copies_into_a_config_map_draw_one_finding(repo):
    settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: hub}\ndata:\n  hub.yaml: |\n"
    printed = "    {{- toYaml .Values.users | nindent 4 }}\n"
    cached_chart(chart_files() | {"templates/hub.yaml": settings + printed})
    users = {"users": {"nodeSelector": {"pool": "gone"}}}
    (finding,) = findings(repo.write({"app.yaml": application(EVERYWHERE | users)}))
    assert place(finding) == "app.yaml:10 warning no-eligible-node"
    assert "ConfigMap" not in finding["message"]


def test_values_for_a_pod_that_an_absent_secret_switches_on_are_judged(repo):
    agent = "{{ if .Values.key }}\n" + template("agent", ".agent") + "{{ end }}"
    cached_chart(chart_files() | {"templates/agent.yaml": agent})
    helmfile = f"""
        repositories: [{{name: theirs, url: "{CHARTS}"}}]
        releases:
          - {{name: certs, chart: theirs/certs, version: 1.0.0, values: [a.yaml], secrets: [b]}}
        """
    values = json.dumps(EVERYWHERE | {"agent": {"nodeSelector": {"pool": "gone"}}})
    (finding,) = findings(repo.write({"helmfile.yaml": helmfile, "a.yaml": values}))
    assert place(finding) == "a.yaml:1 warning no-eligible-node"


@pytest.mark.parametrize("image", ["velero", "longhorn-manager"])
@pytest.mark.parametrize("has_data", [True, False])
def test_an_agent_for_volumes_is_needed_where_pods_keep_data(repo, image, has_data):
    agent = DEPLOYMENT.replace("Deployment", "DaemonSet").replace("image: main", f"image: {image}")
    claim = "      volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]\n"
    database = DEPLOYMENT.replace("other", "dedicated") + claim * has_data
    repo.write({"a.yaml": f"{agent}---\n{database}", "nodes.yaml": NODE})
    assert (
        "daemonset-misses-nodes" in [finding["rule"] for finding in repo.findings()]
    ) == has_data


def test_the_budget_of_a_rendering_that_joins_no_cluster_stays_with_it(repo):
    files = {
        "a/kustomization.yaml": "resources: [web.yaml]",
        "a/web.yaml": deployment(),
        "b/kustomization.yaml": "resources: [web.yaml, budget.yaml]",
        "b/web.yaml": deployment(replicas=3),
        "b/budget.yaml": budget(minAvailable=1),
        ".placement-lint.yaml": "clusters: {a: {paths: [a/**]}}",
    }
    assert repo.write(files).findings() == []
