"""A pool file with a slip still opens, and the slip is said at its own line."""

import pytest

from tests.manifests import deployment

POOLS = "kind: PlacementLintPools\nversion: 1\npools:\n  - name: a\n    labels:\n      disk: ssd\n"
WAYS = [(), ("app.yaml", "--nodes", "nodes/pools.yaml"), ("app.yaml", "--nodes", "nodes")]


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [("LintPools", "lintPool", 1), ("PlacementLintPools", "Pools", 1), ("ssd", '"ssd "', 6)],
)
def test_the_slip_is_blamed_and_the_pod_is_judged(repo, way, right, wrong, line):
    app = deployment(nodeSelector={"disk": "ssd"})
    repo.write({"nodes/pools.yaml": POOLS.replace(right, wrong), "app.yaml": app})

    assert repo.found(*way) == [f"nodes/pools.yaml:{line} warning invalid-pool"]
    assert repo.run("check", "--format", "json", *way).json["coverage"]["with_nodes"] == 1
