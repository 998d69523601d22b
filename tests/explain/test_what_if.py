"""`explain --without` and `explain --pool`."""

import pytest

from tests.manifests import (
    budget,
    deployment,
    documents,
    node,
    node_group,
    policy,
    requesting,
    yaml,
)

ZONE = "topology.kubernetes.io/zone"
APART = {
    "podAntiAffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": [
            {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "queue"}}}
        ]
    }
}
MOUNT = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
CLAIM = policy("PersistentVolumeClaim", "data", accessModes=["ReadWriteOnce"])


def losses(repo, *without):
    flags = [f"--without={label}" for label in without]
    found = repo.run("explain", "--format=json", *flags).json["without"]
    return [f"{loss['kind']} {loss['workload'].partition('/')[2]}" for loss in found["losses"]]


@pytest.fixture
def zones(repo):
    return repo.write(
        {
            "all.yaml": documents(
                node("a-1", **{ZONE: "a", "disk": "ssd"}),
                node("b-1", **{ZONE: "b"}),
                deployment("web", replicas=2),
                deployment("cache", nodeSelector={"disk": "ssd"}),
                deployment("queue", replicas=2, affinity=APART),
                budget("queue", maxUnavailable=1),
                deployment("ledger", replicas=2),
                budget("ledger", minAvailable=2),
                deployment("db", volumes=MOUNT),
                CLAIM,
                deployment("elsewhere", nodeSelector={ZONE: "b"}),
                budget("elsewhere", minAvailable=1),
            )
        }
    )


def test_the_loss_of_a_zone_leads_with_its_victims_and_counts_the_rest(zones):
    assert losses(zones, f"{ZONE}=a") == [
        "no-node cache",
        "fewer-replicas queue",
        "volume-stuck db",
        "drain-held ledger",
    ]
    text = zones.run("explain", f"--without={ZONE}=a").out
    assert text.startswith(f"Without {ZONE}=a, 4 workloads would suffer.\n\nNo node\n")
    assert "Gone: a-1.\nUnharmed: 2 workloads." in text
    assert "shop/web" not in text


def test_each_workload_is_explained_against_what_is_left(zones):
    run = zones.run("explain", "--format=json", f"--without={ZONE}=a", "--workload=queue")
    (queue,) = run.json["workloads"]
    assert [one["name"] for one in queue["nodes"]] == ["b-1"]
    assert queue["replicas"] == {"wanted": 2, "placed": 1}


def test_a_budget_holds_the_drain_when_evicted_pods_are_not_replaced(zones):
    found = losses(zones, f"{ZONE}=a", f"{ZONE}=b")
    assert {"no-node web", "no-node queue", "drain-held queue"} <= set(found)


def test_a_volume_that_only_the_lost_nodes_reach(repo):
    term = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": ["a"]}]}
    volume = policy(
        "PersistentVolume", "disk", "", nodeAffinity={"required": {"nodeSelectorTerms": [term]}}
    )
    claim = policy("PersistentVolumeClaim", "data", volumeName="disk")
    nodes = node("a-1", **{ZONE: "a"}), node("b-1", **{ZONE: "b"})
    repo.write({"all.yaml": documents(*nodes, volume, claim, deployment("db", volumes=MOUNT))})
    assert losses(repo, f"{ZONE}=a") == ["volume-stuck db"]
    assert losses(repo, f"{ZONE}=b") == []


def test_a_pool_across_zones_keeps_its_other_nodes(repo):
    pinned = deployment("pinned", nodeSelector={ZONE: "eu-west-1a"})
    repo.write({"pools.yaml": node_group("main", 3), "apps.yaml": documents(pinned, deployment())})
    assert losses(repo, f"{ZONE}=eu-west-1a") == ["no-node pinned"]
    assert losses(repo, "main") == losses(repo, "pool=main") == ["no-node pinned", "no-node web"]


def test_workloads_that_fit_alone_and_not_together(repo):
    apps = (deployment(name, containers=requesting(cpu=3)) for name in ("one", "two"))
    repo.write({"all.yaml": documents(node("a", spot="yes"), node("b"), *apps)})
    text = repo.run("explain", "--without=spot=yes").out
    assert (
        "Not enough room for all\n  The 2 workloads that can run only on Node b need 6 cpu" in text
    )


def test_in_a_dump_the_pods_of_lost_nodes_look_for_room_among_the_others(repo):
    def pod(name, on):
        owner = {"kind": "ReplicaSet", "name": "web-1", "controller": True}
        metadata = {"name": name, "namespace": "shop", "uid": name, "ownerReferences": [owner]}
        spec = {"nodeName": on, "containers": requesting(cpu="1500m")}
        return yaml({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec})

    pods = pod("web-1-x", "a"), pod("web-1-y", "a"), pod("web-1-z", "b")
    repo.write({"dump.yaml": documents(node("a"), node("b"), *pods)})
    (loss,) = repo.run("explain", "--format=json", "--without=a").json["without"]["losses"]
    assert (loss["workload"], loss["replicas"]) == (
        "ReplicaSet shop/web-1",
        {"before": 2, "after": 1},
    )


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        (f"--without={ZONE}=c", "its values are a and b"),
        ("--without=zone=a", f"did you mean {ZONE}=a?"),
        ("--without==", "no node has the label ="),
        ("--pool=gpu", "no pool is named 'gpu'; there are nodes"),
    ],
)
def test_a_question_about_no_node_is_an_error(zones, flag, said):
    run = zones.run("explain", flag)
    assert (run.status, run.out) == (2, "")
    assert said in run.err


def test_a_pool_shows_its_dependants_against_its_room(repo):
    nodes = node("gpu-1", pool="gpu"), node("gpu-2", pool="gpu"), node("plain")
    train = deployment(
        "train", replicas=3, nodeSelector={"pool": "gpu"}, containers=requesting(cpu=1)
    )
    logs = deployment("logs", kind="DaemonSet", containers=requesting(cpu="500m"))
    away = deployment("away", nodeSelector={"kubernetes.io/hostname": "plain"})
    repo.write({"all.yaml": documents(*nodes, train, deployment(), logs, away)})

    (pool,) = repo.run("explain", "--pool=gpu", "--format=json").json["pools"]

    assert {
        key: [t["workload"] for t in pool[key]] for key in ("dependants", "others", "daemon_sets")
    } == {
        "dependants": ["Deployment shop/train"],
        "others": ["Deployment shop/web"],
        "daemon_sets": ["DaemonSet shop/logs"],
    }
    assert pool["room"]["cpu"] == {"requested": 3, "smallest": 7, "largest": 7}
    assert "7 (43% full)" in repo.run("explain", "--pool=gpu").out


def test_a_declared_pool_has_a_smallest_and_a_largest_room(repo):
    repo.write({"pools.yaml": node_group("main", 4), "web.yaml": deployment()})
    (pool,) = repo.run("explain", "--pool=main", "--format=json").json["pools"]
    assert (pool["estimated"], pool["nodes"]) == (True, {"smallest": 1, "largest": 4})
    assert pool["room"]["cpu"] == {"requested": 0, "smallest": 1.93, "largest": 7.72}


def test_a_volume_meets_a_pools_zones_under_its_drivers_key(repo):
    term = {"key": "topology.ebs.csi.aws.com/zone", "operator": "In", "values": ["eu-west-1c"]}
    reach = {"required": {"nodeSelectorTerms": [{"matchExpressions": [term]}]}}
    volume = policy("PersistentVolume", "disk", "", nodeAffinity=reach)
    claim = policy("PersistentVolumeClaim", "data", volumeName="disk")
    repo.write({"db.yaml": documents(volume, claim, deployment("db", volumes=MOUNT))})

    repo.write({"pools.yaml": node_group("main", 3, zones="abc")})
    assert repo.found("--complete-inventory") == []
    assert losses(repo, f"{ZONE}=eu-west-1c") == ["volume-stuck db"]
    repo.write({"pools.yaml": node_group("main", 3, zones="ab")})
    assert [f["rule"] for f in repo.findings("--complete-inventory")] == ["no-eligible-node"]
