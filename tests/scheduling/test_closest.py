"""The closest pool is the one that the author meant."""

import pytest

from tests.manifests import deployment, documents, node, node_pool

GPU = "nvidia.com/gpu=present:NoSchedule"
ZONE = {"topology.kubernetes.io/zone": "a"}
GENERAL = node("general", pool="general", **ZONE)
LARGE_GPU = node("big", GPU, pool="gpu", **ZONE).replace("8Gi", "200Gi\n    nvidia.com/gpu: 1")
LARGE_DB = node("db", "dedicated=db:NoSchedule", pool="db").replace("8Gi", "32Gi")


def asking(requests, **spec):
    container = {"name": "main", "image": "app:1", "resources": {"limits": requests}}
    return deployment(containers=[container], **spec)


def finding(repo, *texts):
    repo.write({"all.yaml": documents(*texts)})
    (found,) = repo.findings("--select=no-eligible-node")
    return found


@pytest.mark.parametrize(
    ("workload", "closest", "has_fix"),
    [
        (asking({"memory": "60Gi"}), "general: the pod requests 60Gi of memory", False),
        (asking({"memory": "60Gi"}, nodeSelector=ZONE), "general: the pod requests", False),
        (asking({"nvidia.com/gpu": 1}), "big: its taint nvidia.com/gpu", True),
        (deployment(nodeSelector={"pool": "gpuu"}), "big: its taint", False),
        (deployment(nodeSelector={"pool": "other"}), "general: the pod needs", False),
        (
            asking({"memory": "60Gi"}, tolerations=[{"key": "dedicated", "value": "db"}]),
            "db: the pod requests",
            False,
        ),
    ],
    ids=["too large", "in a zone", "a device", "a near label", "no such label", "tolerated"],
)
def test_the_closest_pool(repo, workload, closest, has_fix):
    found = finding(repo, GENERAL, LARGE_GPU, LARGE_DB, workload)
    assert f"The closest is Node {closest}" in found["message"]
    assert bool(found["fix"]) == has_fix


def test_a_fix_never_opens_a_pool_that_was_not_asked_for(repo):
    found = finding(repo, LARGE_GPU, deployment(nodeSelector=ZONE))
    assert not found["fix"]
    assert found["remedy"].startswith("Keep a pool open to it")


def test_under_since_it_is_the_pool_that_it_could_use_before(repo):
    pools = {"a.yaml": node_pool("a", "dedicated=ml:NoSchedule"), "b.yaml": node_pool("b")}
    repo.commit({**pools, "web.yaml": deployment()})
    repo.write({"b.yaml": node_pool("b", "dedicated=new:NoSchedule")})
    (found,) = repo.findings("--since=HEAD", "--complete-inventory")
    assert "The closest is NodePool b: its taint dedicated=new" in found["message"]
