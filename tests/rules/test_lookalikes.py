"""Healthy files that look like a mistake. Each stands beside the mistake that it resembles."""

import pytest

from tests.manifests import TALOS, deployment, documents, node_pool, spread, yaml

HOSTNAME, CONTROL_PLANE = "kubernetes.io/hostname", "node-role.kubernetes.io/control-plane"
MOUNTING = {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}


def rules(repo, *texts, path="a.yaml"):
    return [finding["rule"] for finding in repo.write({path: documents(*texts)}).findings()]


def core(kind, name, **spec):
    metadata = {"name": name, "namespace": "shop"}
    spec = {"accessModes": ["ReadWriteOnce"], **spec}
    return yaml({"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec})


def preferring(kind, app):
    term = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": app}}}
    terms = [{"weight": 1, "podAffinityTerm": term}]
    return {"affinity": {kind: {"preferredDuringSchedulingIgnoredDuringExecution": terms}}}


CLAIM = core("PersistentVolumeClaim", "data", storageClassName="media")


@pytest.mark.parametrize(
    ("path", "pool", "is_copied"),
    [
        ("prod-eu/values.yaml", "staging", True),
        ("dev-values.yaml", "prod", True),
        ("non-prod/values.yaml", "staging", False),
        ("values-pre-prod.yaml", "staging", False),
        ("dev-portal/values.yaml", "prod", False),
    ],
)
def test_a_path_that_only_has_an_environments_name_in_it(repo, path, pool, is_copied):
    repo.write({"pools.yaml": documents(*map(node_pool, ("dev", "staging", "prod")))})
    found = rules(repo, yaml({"nodeSelector": {"pool": pool}}), path=path)
    assert found == ["selects-other-environment"] * is_copied


def test_a_key_that_names_the_environment_that_it_selects(repo):
    repo.write({"pools.yaml": documents(node_pool("staging"), node_pool("prod"))})
    assert rules(repo, "staging: {nodeSelector: {pool: staging}}", path="prod/values.yaml") == []


@pytest.mark.parametrize(("name", "is_copied"), [("web-worker", True), ("web-canary", False)])
def test_a_canary_is_spread_among_the_stable_pods(repo, name, is_copied):
    found = rules(repo, deployment(), deployment(name, **spread("web")))
    assert found == ["selector-matches-no-pod"] * is_copied


@pytest.mark.parametrize(("kind", "is_own"), [("podAntiAffinity", True), ("podAffinity", False)])
def test_a_preference_for_pods_with_a_name_like_its_own(repo, kind, is_own):
    found = rules(repo, deployment("orders-api", **preferring(kind, "orders-db")))
    assert found == ["selector-matches-no-pod"] * is_own


@pytest.mark.parametrize(("key", "is_near"), [("gpu", True), ("amd.com/gpu", False)])
def test_another_makers_gpu(repo, key, is_near):
    agent = deployment(kind="DaemonSet", tolerations=[{"key": key, "operator": "Exists"}])
    found = rules(repo, node_pool("gpu", "nvidia.com/gpu=true:NoSchedule"), agent)
    assert found == ["toleration-misses-taint"] * is_near


@pytest.mark.parametrize(("pool", "is_slip"), [("m6id-lage", True), ("m6i-large", False)])
def test_pools_that_are_named_for_kindred_machines(repo, pool, is_slip):
    others = [deployment(name, nodeSelector={"pool": "m6id-large"}) for name in "ab"]
    found = rules(repo, *others, deployment(nodeSelector={"pool": pool}))
    assert found == ["misspelled-node-label"] * is_slip


@pytest.mark.parametrize(
    ("selector", "key", "is_tainted"),
    [
        ({HOSTNAME: "nas"}, "storage", True),
        ({HOSTNAME: "nas"}, "nvidia.com/gpu", False),
        ({HOSTNAME: "nas"}, CONTROL_PLANE, False),
        ({CONTROL_PLANE: ""}, CONTROL_PLANE, True),
        ({CONTROL_PLANE: "true"}, CONTROL_PLANE, False),
    ],
)
def test_one_neighbour_that_tolerates_just_in_case(repo, selector, key, is_tainted):
    careful = deployment(
        "a", nodeSelector=selector, tolerations=[{"key": key, "operator": "Exists"}]
    )
    found = rules(repo, careful, deployment(nodeSelector=selector))
    assert found == ["usual-toleration-missing"] * is_tainted


@pytest.mark.parametrize(
    ("binding", "is_bound"),
    [
        ({"storageClassName": "media"}, True),
        ({"storageClassName": "other"}, False),
    ],
)
def test_a_network_share_that_the_claim_does_not_name(repo, binding, is_bound):
    share = core("PersistentVolume", "share", nfs={"server": "a", "path": "/"}, **binding)
    found = rules(repo, share, CLAIM, deployment(replicas=2, **MOUNTING))
    assert found == ([] if is_bound else ["shared-disk"])


def test_a_preference_keeps_pods_by_their_disk(repo):
    together = preferring("podAffinity", "web")
    assert rules(repo, CLAIM, deployment(replicas=2, **MOUNTING, **together)) == []


@pytest.mark.parametrize("nodes", [1, 2])
def test_a_disk_cannot_part_from_the_only_listed_node(repo, nodes):
    listed = "\n".join(line for line in TALOS.split("\n") if nodes == 2 or "two" not in line)
    repo.write({"talconfig.yaml": listed, "grafana/values.yaml": "persistence: {enabled: true}"})
    assert rules(repo, CLAIM, deployment(**MOUNTING)) == ["rollout-deadlock"] * 2 * (nodes - 1)


@pytest.mark.parametrize(
    ("path", "is_all"), [("group_vars/all.yml", True), ("k3s/config.yaml", False)]
)
def test_one_machines_config_shows_nothing_of_the_others(repo, path, is_all):
    repo.write({path: "node-label: [role=server]"})
    found = rules(repo, deployment(nodeSelector={"role": "worker"}))
    assert found == ["no-eligible-node"] * is_all


@pytest.mark.parametrize(
    ("value", "found"), [("b", ["no-eligible-node"]), ("global.fleet.clusterLabels.pool", [])]
)
def test_fleet_fills_in_a_label_of_the_cluster(repo, value, found):
    helm = {"repo": "https://a", "chart": "a", "values": {"nodeSelector": {"pool": value}}}
    assert rules(repo.write({"a/fleet.yaml": yaml({"helm": helm})}), node_pool("a")) == found


@pytest.mark.parametrize(
    ("name", "provisioner", "mode", "is_attached"),
    [
        ("fast-local", "csi.example.com", "WaitForFirstConsumer", False),
        ("fast-local", "csi.example.com", "Immediate", True),
        ("fast", "csi.example.com", "WaitForFirstConsumer", True),
        ("gp3-local-zone", "ebs.csi.aws.com", "WaitForFirstConsumer", True),
    ],
)
def test_a_class_that_only_its_name_shows_to_be_local(repo, name, provisioner, mode, is_attached):
    head = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name}}
    storage = yaml(head | {"provisioner": provisioner, "volumeBindingMode": mode})
    claim = core("PersistentVolumeClaim", "data", storageClassName=name)
    found = rules(repo, storage, claim, deployment(replicas=2, **MOUNTING))
    assert ("shared-disk" in found) == is_attached
