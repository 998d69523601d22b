"""A green run says how far it reaches."""

import io
import json
import shutil
import sys

import pytest

import placement_lint
from tests.manifests import BLANKET, ON_GPU, TAINTED_GPU, deployment, node, node_pool

CONFIG = ".placement-lint.yaml"
HEALTHY = {"web.yaml": ON_GPU, "pool.yaml": node_pool("gpu")}
SEALED = "ENC[AES256_GCM,data:abc,iv:abc,tag:abc,type:str]"
SECRET = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData:\n  key: {SEALED}\n"
VALUES = f"nodeSelector:\n  pool: {SEALED}\n"
IGNORING = ON_GPU.replace("pool: gpu", "pool: gpu  # placement-lint: ignore[no-eligible-node]")


def coverage(repo, *arguments):
    return repo.run("check", "--format=json", *arguments).json["coverage"]


def gaps(repo, *arguments):
    return [(gap["kind"], gap["path"]) for gap in coverage(repo, *arguments)["gaps"]]


def pipe(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


def test_a_tree_that_is_judged_whole_has_no_gap(repo):
    assert coverage(repo.write(HEALTHY)) == {"workloads": 1, "with_nodes": 1, "gaps": []}
    assert repo.run("check", "--fail-on-gaps").status == 0


def test_no_nodes_fail_the_run_only_on_request(repo):
    assert gaps(repo.write({"web.yaml": ON_GPU})) == [("no-nodes", None)]
    assert repo.run("check").status == 0
    assert repo.run("check", "--fail-on-gaps", "--fail-on=never").status == 1
    result = placement_lint.check(fail_on_gaps=True)
    assert (result.failed, result.coverage.workloads, result.coverage.with_nodes) == (True, 1, 0)


def test_workloads_that_join_no_cluster_get_the_config_to_paste(repo):
    pools = {f"clusters/{name}/pool.yaml": node_pool("gpu") for name in ("dev", "prod")}
    (gap,) = coverage(repo.write({**pools, "apps/web/web.yaml": ON_GPU}))["gaps"]
    assert gap["reason"] == "the workloads in apps/web join no known cluster"
    repo.write({CONFIG: gap["remedy"].split("`")[1]})
    assert coverage(repo) == {"workloads": 1, "with_nodes": 1, "gaps": []}


def test_an_encrypted_file_is_a_gap_only_if_it_can_bear_on_placement(repo):
    repo.write({**HEALTHY, "db.yaml": SECRET, "values.yaml": VALUES})
    assert gaps(repo) == [("encrypted", "values.yaml")]
    assert {"path": "db.yaml", "reason": "encrypted"} in repo.run("check", "--format=json").json[
        "skipped"
    ]


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("{kind: encrypted}", 0),
        ("{paths: [secrets/**]}", 0),
        ("{kind: encrypted, paths: [secrets/**]}", 0),
        ("{kind: template, paths: [secrets/**]}", 1),
        ("{kind: encrypted, paths: [other/**]}", 1),
        ("{kind: encripted}", 2),
    ],
)
def test_accepted_gaps_are_counted_and_fail_nothing(repo, entry, status):
    repo.write({**HEALTHY, "secrets/values.yaml": VALUES, CONFIG: f"accept-gaps: [{entry}]"})
    outcome = repo.run("check", "--fail-on-gaps")
    assert (outcome.status, "secrets/values.yaml" in outcome.out) == (status, status == 1)
    assert status == 2 or len(gaps(repo)) == 1


def test_since_fails_on_a_new_gap_or_one_in_a_changed_file(repo):
    def status():
        return repo.run("check", "--since=HEAD", "--fail-on-gaps").status

    repo.commit({**HEALTHY, "values.yaml": VALUES})
    repo.write({"web.yaml": f"# Edited\n{ON_GPU}"}).git("mv", "values.yaml", "moved.yaml")
    assert status() == 0
    assert repo.commit().write({"moved.yaml": f"# Edited\n{VALUES}"}) and status() == 1
    assert repo.commit().write({"more.yaml": VALUES}) and status() == 1


def test_a_broken_file_stays_a_gap_when_its_finding_is_silenced(repo):
    repo.write({**HEALTHY, "broken.yaml": "tolerations: [\n"})
    assert gaps(repo, "--ignore=unreadable-file") == [("unreadable", "broken.yaml")]


def test_empty_stdin_is_a_gap(repo, monkeypatch):
    pipe(monkeypatch, "\n")
    assert gaps(repo, "-") == [("failed-build", "<stdin>")]


def test_nodes_on_the_command_line_are_meant_for_stdin(repo, monkeypatch):
    repo.write({CONFIG: "clusters: {prod: {paths: [prod/**]}}", "pools.yaml": TAINTED_GPU})
    pipe(monkeypatch, ON_GPU)
    assert repo.found("-", "--nodes=pools.yaml") == ["<stdin>:17 error no-eligible-node"]


def test_stdin_joins_the_cluster_that_is_named(repo, monkeypatch):
    config = "clusters: {prod: {paths: [prod/**], nodes: [pools.yaml]}}"
    repo.write({CONFIG: config, "pools.yaml": TAINTED_GPU})
    pipe(monkeypatch, ON_GPU)
    assert repo.found("-", "--cluster=prod") == ["<stdin>:17 error no-eligible-node"]


def test_without_nodes_a_comment_about_nodes_is_not_unused(repo):
    unused = ["web.yaml:17 note unused-ignore"]
    assert repo.write({"web.yaml": IGNORING}).found("--select=unused-ignore,no-eligible-node") == []
    assert repo.write({"pool.yaml": node_pool("gpu")}).found("--min-severity=note") == unused


@pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")
def test_a_baseline_entry_is_not_unused_while_its_build_cannot_be_made(repo, monkeypatch):
    toleration = "{op: add, path: /spec/template/spec/tolerations, value: [{operator: Exists}]}"
    repo.write(
        {
            "web.yaml": deployment(),
            "patch.yaml": f"- {toleration}\n",
            "kustomization.yaml": "resources: [web.yaml]\n"
            "patches: [{path: patch.yaml, target: {kind: Deployment}}]",
            "other/old.yaml": BLANKET,
        }
    )
    repo.run("check", "--write-baseline=baseline.json")
    repo.write({"other/old.yaml": deployment()})
    monkeypatch.setenv("PATH", "")
    (unused,) = repo.findings(
        "--baseline=baseline.json", "--select=unused-ignore,empty-key-exists"
    )[:1]
    entry = repo.read("baseline.json").split("\n")[unused["line"] - 4]
    assert (unused["rule"], "other/old.yaml" in entry) == ("unused-ignore", True)
    assert (
        len(repo.findings("--baseline=baseline.json", "--select=unused-ignore,empty-key-exists"))
        == 1
    )


def test_an_exclude_pattern_that_matches_nothing_is_named_with_its_line(repo):
    patterns = "exclude:\n- old/**\n- legasy/**\n- vendor/\n- '*.bak.yaml'\n"
    repo.write({**HEALTHY, CONFIG: patterns, "old/web.yaml": BLANKET, "a.bak.yaml": BLANKET})
    notices = repo.run("check", "--format=json").json["notices"]
    assert notices == [f"{CONFIG}:3: the exclude pattern 'legasy/**' matches no file."]
    assert repo.run("check", "web.yaml", "--format=json").json["notices"] == []


@pytest.mark.parametrize(
    ("config", "flags", "is_old"),
    [
        ("{}", [], False),
        ("kubernetes-version: 1.30", [], True),
        ("clusters: {old: {paths: [.], kubernetes-version: '1.30'}}", [], True),
        ("kubernetes-version: 1.30", ["--kubernetes-version=1.34"], False),
    ],
)
def test_the_kubernetes_version_of_the_config_and_of_a_cluster(repo, config, flags, is_old):
    """Requests for the whole pod count from 1.34 on."""
    pod = deployment(resources={"requests": {"cpu": "64"}})
    repo.write({CONFIG: config, "web.yaml": pod, "node.yaml": node("a")})
    assert bool(repo.found("--complete-inventory", *flags)) is not is_old


def test_the_tags_of_another_tool_are_no_gap(repo):
    stack = "Resources:\n  Role: {Type: 'AWS::IAM::Role', Properties: {RoleName: !Ref Name}}\n"
    assert gaps(repo.write({**HEALTHY, "stack.yaml": stack})) == []


@pytest.mark.parametrize(("paths", "accepted"), [("secrets/**", True), ("other/**", False)])
def test_encrypted_values_are_accepted_by_the_file_that_holds_them(repo, paths, accepted):
    files = {
        "release.yaml": """
            apiVersion: helm.toolkit.fluxcd.io/v2
            kind: HelmRelease
            metadata: {name: web}
            spec:
              chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: charts}}}
              valuesFrom: [{kind: Secret, name: web}]
            """,
        "secrets/web.yaml": """
            apiVersion: v1
            kind: Secret
            metadata: {name: web}
            stringData: {values.yaml: "ENC[AES256_GCM,data:abc,type:str]"}
            sops: {mac: "ENC[AES256_GCM,data:abc,type:str]"}
            """,
        CONFIG: f"accept-gaps: [{{kind: encrypted, paths: [{paths}]}}]",
    }
    gaps = json.loads(repo.write(files).run("check", "--format=json").out)["coverage"]["gaps"]
    (gap,) = [gap for gap in gaps if gap["kind"] == "encrypted"]
    assert (gap["path"], gap["accepted"]) == ("release.yaml", accepted)
