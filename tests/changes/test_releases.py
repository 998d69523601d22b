"""A release that cannot be rendered is a workload of unknown shape."""

import pytest

from tests.manifests import documents, node_pool

RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: shop}
spec:
  chart:
    spec:
      chart: web
      sourceRef: {kind: HelmRepository, name: charts}
"""
APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: web}
spec:
  destination: {namespace: shop}
  source: {repoURL: "https://charts.example.com", chart: web, targetRevision: 1.0.0}
"""
CLOSED = node_pool("general", "dedicated=db:NoExecute")


@pytest.mark.parametrize("release", [RELEASE, APPLICATION])
@pytest.mark.parametrize("render", ["auto", "never"])
def test_a_taint_that_closes_its_last_pool_is_a_warning(repo, release, render):
    repo.commit({"web.yaml": release, "pool.yaml": node_pool("general")})
    report = repo.run("check", "--format=json", f"--render={render}").json
    coverage = report["coverage"]
    assert (report["findings"], coverage["workloads"], coverage["with_nodes"]) == ([], 1, 0)
    assert [gap["kind"] for gap in coverage["gaps"]] == ["remote-chart"]

    (finding,) = repo.write({"pool.yaml": CLOSED}).findings("--since=HEAD", f"--render={render}")
    assert (finding["path"], finding["line"], finding["severity"]) == ("pool.yaml", 12, "warning")
    assert finding["message"].startswith("Helm release shop/web could run on NodePool general")
    assert (finding["related"][0]["path"], finding["fix"]) == ("web.yaml", None)


def test_it_is_quiet_while_another_pool_is_open(repo):
    repo.commit({"web.yaml": RELEASE, "pool.yaml": documents(node_pool("general"), node_pool("b"))})
    repo.write({"pool.yaml": documents(CLOSED, node_pool("b"))})
    assert repo.found("--since=HEAD") == []


def test_values_that_tolerate_the_taint_speak_for_it(repo):
    tolerant = RELEASE + "  values:\n    tolerations: [{key: dedicated, operator: Exists}]\n"
    repo.commit({"web.yaml": tolerant, "pool.yaml": node_pool("general")})
    report = repo.write({"pool.yaml": CLOSED}).run("check", "--since=HEAD", "--format=json").json
    assert "no-eligible-node" not in [finding["rule"] for finding in report["findings"]]
    assert report["coverage"]["workloads"] == 1
