"""`explain` agrees with `check` on what GKE refuses."""

import pytest

from tests.manifests import deployment

CLUSTER = 'resource "google_container_cluster" "c" {\nname = "c"\n%s\n}\n'
CRITICAL = {"priorityClassName": "system-cluster-critical"}


@pytest.mark.parametrize(
    ("setting", "workload", "is_refused"),
    [
        ("initial_node_count = 1", CRITICAL, True),
        ("initial_node_count = 1", CRITICAL | {"namespace": "kube-system"}, False),
        ("enable_autopilot = true", {"nodeSelector": {"team": "a"}}, True),
        ("enable_autopilot = true", {}, False),
    ],
)
def test_a_refused_pod_has_no_node(repo, setting, workload, is_refused):
    repo.write({"main.tf": CLUSTER % setting, "web.yaml": deployment(**workload)})
    (web,) = repo.run("explain", "--format=json").json["workloads"]
    assert (web["obstacle"] or "").startswith("GKE") is is_refused
    assert web["replicas"]["placed"] == (0 if is_refused else 1)
