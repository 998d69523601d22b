"""`--since` reports a change that blocks a drain or overfills a pool, at the changed line."""

import pytest

from tests.manifests import budget, deployment, node_group, policy, requesting


def app(name, replicas):
    return deployment(
        name, replicas=replicas, nodeSelector={"pool": "main"}, containers=requesting(cpu="1200m")
    )


HEALTHY = {
    "pools.yaml": node_group("main", 2, "m5.xlarge"),
    "web.yaml": app("web", 2),
    "api.yaml": app("api", 3),
    "budget.yaml": budget(minAvailable=1),
    "quota.yaml": policy("ResourceQuota", hard={"pods": "20"}),
}
AGENT = deployment("logs", "kube-system", "DaemonSet", containers=requesting(cpu=1))
CHANGES = {
    "fewer replicas": ({"web.yaml": app("web", 1)}, "web.yaml:7 warning budget-blocks-drain"),
    "a stricter budget": (
        {"budget.yaml": budget(minAvailable=2)},
        "budget.yaml:7 warning budget-blocks-drain",
    ),
    "a lower maximum": (
        {"pools.yaml": node_group("main", 1, "m5.xlarge")},
        "pools.yaml:9 warning pool-overcommitted",
    ),
    "a smaller type": (
        {"pools.yaml": node_group("main", 2, "m5.large")},
        "pools.yaml:8 warning replicas-do-not-fit",
    ),
    "more replicas": ({"web.yaml": app("web", 4)}, "web.yaml:7 warning pool-overcommitted"),
    "a new DaemonSet": ({"logs.yaml": AGENT}, "logs.yaml:21 warning pool-overcommitted"),
    "a lower quota": (
        {"quota.yaml": policy("ResourceQuota", hard={"pods": "4"})},
        "quota.yaml:8 warning pods-refused",
    ),
}


@pytest.mark.parametrize(("files", "finding"), CHANGES.values(), ids=CHANGES)
def test_it_is_reported_at_the_change_and_only_once(repo, files, finding):
    assert repo.commit(HEALTHY).found() == []
    assert repo.write(files).found("--since=HEAD", "--ignore=rollout-deadlock") == [finding]
    assert (
        repo.commit().write({"other.yaml": deployment("other", "lab")}).found("--since", "HEAD")
        == []
    )
