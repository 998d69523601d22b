"""A pod that is never made has no node."""

import pytest

from tests.manifests import deployment, documents, node, policy

REFUSED = {
    "an invalid toleration": deployment(tolerations=[{"operator": "Exists", "value": "x"}]),
    "an unquoted boolean": deployment(nodeSelector={"ssd": True}),
    "a misspelled field": deployment(toleration=[{"operator": "Exists"}]),
    "a quota": documents(policy("ResourceQuota", hard={"limits.cpu": "4"}), deployment()),
}


@pytest.mark.parametrize("manifest", REFUSED.values(), ids=REFUSED)
def test_no_node_schedules_what_the_api_server_refuses(repo, manifest):
    repo.write({"all.yaml": documents(node("a"), manifest)})
    (workload,) = repo.run("explain", "--format=json").json["workloads"]
    ((verdict, reasons),) = [(one["verdict"], one["reasons"]) for one in workload["nodes"]]
    assert (verdict, workload["replicas"]["placed"], workload["event"]) == ("blocked", 0, None)
    assert reasons[0].startswith("the API server refuses it")


def test_it_is_said_with_no_nodes_too(repo):
    repo.write({"web.yaml": REFUSED["an invalid toleration"]})
    assert "BLOCKED    The API server refuses it: " in repo.run("explain").out
