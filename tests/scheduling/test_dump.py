"""`explain --pending` on a `List`, shaped as `kubectl get -A -o json` writes one."""

import json

import pytest

from tests.manifests import deployment, documents, node

ZONE = "topology.kubernetes.io/zone"
DEFAULT = {
    "key": "node.kubernetes.io/not-ready",
    "operator": "Exists",
    "effect": "NoExecute",
    "tolerationSeconds": 300,
}


@pytest.fixture
def pending(lab, repo):
    def explain(*items):
        nodes = [lab.node("a", {ZONE: "a"}), lab.node("b", {ZONE: "b"}, ["maintenance:NoSchedule"])]
        dump = {"apiVersion": "v1", "kind": "List", "items": [*nodes, *items]}
        repo.write({"dump.json": json.dumps(dump, indent=4)})
        workloads = repo.run("explain", "--pending", "--format=json").json["workloads"]
        return {workload["name"]: workload for workload in workloads}

    return explain


@pytest.fixture
def live(lab):
    def pod(name, phase="Pending", said="", **spec):
        made = lab.pod(name, tolerations=[DEFAULT], **spec)
        owners = [{"kind": "ReplicaSet", "name": "web-1", "controller": True}]
        made["metadata"] |= {"uid": name, "ownerReferences": owners}
        conditions = [{"type": "PodScheduled", "status": "False", "message": said}] * bool(said)
        return made | {"status": {"phase": phase, "conditions": conditions}}

    return pod


def test_running_pods_take_room_and_finished_ones_do_not(pending, live):
    found = pending(
        live("running", "Running", nodeName="a", requests={"cpu": 3}),
        live("done", "Succeeded", nodeName="a", requests={"cpu": 1}),
        live("waiting", requests={"cpu": 2}),
    )
    assert [*found] == ["waiting"]
    waiting = found["waiting"]
    assert waiting["nodes"][0]["reasons"] == ["the pod requests 2 of cpu and it has 1 free"]
    assert waiting["event"] == (
        "0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s)."
    )
    assert waiting["tolerations"][0]["source"] == "added by the API server, by default"


def test_a_spread_names_the_domain_that_holds_it_back(pending, live):
    spread = {"topologyKey": ZONE, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    spread["labelSelector"] = {"matchLabels": {"app": "web"}}
    found = pending(
        live("running", "Running", nodeName="a"),
        live("waiting", topologySpreadConstraints=[spread]),
    )
    assert found["waiting"]["nodes"][0]["reasons"] == [
        f"the skew over {ZONE} would be 2, above maxSkew 1, as the domain b holds 0 such pods"
    ]


def test_where_the_input_does_not_tell_the_scheduler_is_quoted(pending, live):
    said = "0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims."
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    waiting = pending(live("waiting", said=f"{said} not found", volumes=volumes))["waiting"]
    assert waiting["nodes"][0]["verdict"] == "unknown"
    assert waiting["replicas"] == {"wanted": 1, "placed": 0}
    assert waiting["notes"][-1] == f"The scheduler last said: {said}"


def test_a_scheduling_gate_is_named(pending, live):
    waiting = pending(live("waiting", schedulingGates=[{"name": "example.com/quota"}]))["waiting"]
    assert waiting["replicas"] == {"wanted": 1, "placed": 0}
    assert waiting["notes"] == [
        "The scheduler tries no node until example.com/quota is removed from schedulingGates."
    ]


def test_controllers_count_their_running_pods_as_their_own(pending, live, lab):
    template = lab.pod(requests={"cpu": 3})
    agent = lab.pod("logs", app="logs", requests={"cpu": 2}, tolerations=[{"operator": "Exists"}])
    found = pending(
        live("running", "Running", nodeName="a", requests={"cpu": 3}),
        lab.controller("Deployment", template, replicas=2),
        lab.controller("DaemonSet", agent),
    )
    assert {name: workload["replicas"] for name, workload in found.items()} == {
        "logs": {"wanted": 2, "placed": 1},
        "web": {"wanted": 2, "placed": 1},
    }


def test_the_closest_node_is_the_one_that_lacks_least(repo):
    nodes = [
        node(name).replace('cpu: "4"', f'cpu: "{cpu}"')
        for name, cpu in zip("abc", "172", strict=True)
    ]
    hungry = deployment(containers=[{"image": "app", "resources": {"requests": {"cpu": 8}}}])
    repo.write({"all.yaml": documents(*nodes, hungry)})
    assert "Closest    b\n" in repo.run("explain", ".").out


def test_replicas_are_shown_once_with_the_pods_that_hold_the_room(pending, live, repo):
    waiting = [live(f"web-{n}", requests={"cpu": 2}) for n in range(3)]
    found = pending(live("db", "Running", nodeName="a", requests={"cpu": 3}), *waiting)
    assert found["web-2"]["holders"] == ["a: cpu is held by Pod shop/db (3)"]
    text = repo.run("explain", "--pending").out
    assert text.count("Event") == 1
    assert "3 of ReplicaSet shop/web-1 fare alike: web-0, web-1 and web-2" in text
    (group,) = repo.run("explain", "--pending", "--format=json").json["replica_groups"]
    assert group["controller"] == "ReplicaSet shop/web-1"
    assert group["pods"] == ["web-0", "web-1", "web-2"]


def test_the_holders_of_a_port_and_of_a_domain_are_named(pending, live):
    listening = [{"name": "main", "image": "app", "ports": [{"containerPort": 1, "hostPort": 80}]}]
    term = {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "db"}}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    found = pending(
        live("proxy", "Running", app="db", nodeName="a", containers=listening),
        live("web", containers=listening, affinity=apart),
    )
    assert found["web"]["holders"] == [
        "a: the port 80 is held by Pod shop/proxy",
        f"a: the domain {ZONE}=a is held by Pod shop/proxy",
    ]


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ({}, "Its claim data is missing, or the dump was made without pvc."),
        ({"other": {}}, "its claim data does not exist"),
        ({"data": {"storageClassName": ""}}, "its claim data is not bound to a volume"),
        ({"data": {}}, "Its claim data is not bound; unless its StorageClass waits"),
    ],
)
def test_a_missing_or_unbound_claim_is_said(pending, live, lab, repo, claims, said):
    listed = (
        lab.object("PersistentVolumeClaim", name, metadata={"namespace": "shop"}, spec=spec)
        for name, spec in claims.items()
    )
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    assert pending(*listed, live("db", volumes=volumes))["db"]["replicas"]["placed"] == 0
    assert said in repo.run("explain", "--pending").out
