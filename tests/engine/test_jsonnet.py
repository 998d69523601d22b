"""jsonnet is evaluated, and findings point at its literals."""

import pytest

from placement_lint.sources import limits
from tests.manifests import deployment

LIBRARY = """
    {
      group(name, taints=[]):: {
        name: 'ng-' + name,
        labels: { pool: name },
        taints: taints,
      },
    }
    """
CLUSTER = """
    local eks = import 'eks.libsonnet';
    {
      apiVersion: 'eksctl.io/v1alpha5',
      kind: 'ClusterConfig',
      metadata: { name: 'prod' },
      managedNodeGroups: [
        eks.group('batch', [
          { key: 'batch', effect: 'NoSchedule' },
        ]),
        eks.group('web', [
          // more
        ]),
      ],
    }
    """
TAINTED = CLUSTER.replace("// more", "{ key: 'edge', effect: 'NoSchedule' },")
POOLS = {"lib/eks.libsonnet": LIBRARY, "eksctl/prod.jsonnet": CLUSTER}
WEB = """
    local k = import 'k.libsonnet';
    { web: k.deployment.new('web') + { spec+: { template+: { spec+: {
      tolerations: [
        { key: 'a', operator: 'Exists' },
        { key: 'b', operator: 'Exist' },
      ],
      nodeSelector: { pool: 'a' },
    } } } } }
    """
VENDORED = """
    { deployment: { new(name): {
      apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: name },
      spec: { template: { spec: { containers: [{ name: name, image: name }] } } },
    } } }
    """
TANKA = {
    "jsonnetfile.json": "{}",
    "vendor/k.libsonnet": VENDORED,
    "environments/prod/spec.json": '{"spec": {"namespace": "shop"}}',
    "environments/prod/main.jsonnet": WEB,
}


def gaps(repo):
    found = repo.run("check", "--format=json").json["coverage"]["gaps"]
    return [(gap["kind"], gap["path"]) for gap in found if gap["kind"] != "no-nodes"]


def test_a_new_taint_is_found_at_its_literal(repo):
    repo.commit(POOLS | {"web.yaml": deployment(nodeSelector={"pool": "web"})})
    assert repo.found() == []
    repo.write({"eksctl/prod.jsonnet": TAINTED})
    assert repo.found("--since=HEAD") == ["eksctl/prod.jsonnet:11 warning no-eligible-node"]
    for staged in POOLS:
        assert repo.found("--context=.", staged) == ["web.yaml:17 warning no-eligible-node"]


def test_tanka(repo):
    (finding,) = repo.write(TANKA).findings()
    assert (finding["line"], finding["column"], finding["rule"]) == (5, 17, "invalid-toleration")
    assert "Deployment shop/web" in finding["message"]
    repo.run("check", "--fix", "--unsafe-fixes")
    assert "'Exist' }" in repo.read("environments/prod/main.jsonnet")


def test_a_computed_value_points_at_the_file(repo):
    main = WEB.replace("'Exist' }", "'Ex' + 'ist' }")
    (finding,) = repo.write(TANKA | {"environments/prod/main.jsonnet": main}).findings()
    assert (finding["line"], "nearest sure place" in finding["message"]) == (1, True)


def test_ignore_comment(repo):
    main = WEB.replace("'Exist' },", "'Exist' }, // placement-lint: ignore[invalid-toleration] x")
    assert repo.write(TANKA | {"environments/prod/main.jsonnet": main}).found() == []


def test_from_a_folder_below_its_imports(repo, monkeypatch):
    repo.commit(TANKA)
    monkeypatch.chdir("environments/prod")
    assert repo.found() == ["main.jsonnet:5 error invalid-toleration"]


@pytest.mark.parametrize("keyword", ["import", "importstr", "importbin"])
def test_nothing_outside_the_repository_is_read(repo, keyword):
    outside = repo.path.parent / "outside.jsonnet"
    outside.write_text("[]")
    (repo.path / "link.libsonnet").symlink_to(outside)
    names = {"a": "../outside.jsonnet", "b": outside, "c": "link.libsonnet"}
    repo.write({f"{n}.jsonnet": f"{{ tolerations: {keyword} '{to}' }}" for n, to in names.items()})
    assert gaps(repo) == [("missing-file", f"{name}.jsonnet") for name in names]


def test_only_what_can_bear_on_placement_is_a_gap(repo):
    repo.write({"a.jsonnet": "{ title: std.extVar('a') }", "b.jsonnet": "{ tolerations: [ }"})
    assert gaps(repo) == [("not-evaluated", "b.jsonnet")]


def test_endless_jsonnet_is_refused_and_the_rest_is_read(repo, monkeypatch):
    monkeypatch.setattr(limits, "JSONNET_SECONDS", 1)
    endless = "local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); { tolerations: f(90) }"
    assert repo.write(TANKA | {"a.jsonnet": endless}).found() == [
        "a.jsonnet:1 error unreadable-file",
        "environments/prod/main.jsonnet:5 error invalid-toleration",
    ]


def test_nodes_from_another_checkout(repo):
    infra = {f"../infra/{name}": text for name, text in POOLS.items()}
    repo.write(infra | {"../infra/.git/HEAD": "", "../infra/eksctl/prod.jsonnet": TAINTED})
    repo.write({"web.yaml": deployment(nodeSelector={"pool": "web"})})
    found = repo.found("--nodes", "../infra/eksctl/prod.jsonnet")
    assert found == ["web.yaml:17 error no-eligible-node"]


def test_a_text_block_saved_with_crlf(repo):
    text = (
        "local pool = |||\n  ml\n|||;\n{apiVersion: 'v1', kind: 'Pod', metadata: {name: 'a'},\n"
        "spec: {containers: [{name: 'a'}], nodeSelector: {pool: std.stripChars(pool, '\\n')}}}\n"
    )
    repo.write({"pod.jsonnet": text.replace("\n", "\r\n").encode()})
    report = repo.run("check", "--format", "json").json
    assert (report["findings"], report["coverage"]["workloads"]) == ([], 1)
