"""Setups that platforms and popular charts recommend, and the mistakes beside them."""

import pytest

from tests.manifests import TAINTED_GPU, deployment, documents, node, node_pool, taint, yaml

ZONE = "topology.kubernetes.io/zone"
SELECTS = "nodeSelector: {pool: gpu}"
TOLERATES = "tolerations: [{key: dedicated, operator: Exists}]"
STARTING = "node.cilium.io/agent-not-ready=true:NoExecute"
MOUNTS = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]


def rules(repo, *texts):
    findings = repo.write({"all.yaml": documents(*texts)}).findings("--complete-inventory")
    return [f"{finding['severity']} {finding['rule']}" for finding in findings]


def eksctl(**group):
    top = {"apiVersion": "eksctl.io/v1alpha5", "kind": "ClusterConfig", "metadata": {"name": "a"}}
    return yaml({**top, "managedNodeGroups": [{"name": "main", **group}]})


def storage(mode, parameters=(), annotations=()):
    disk = {"provisioner": "disk.csi.azure.com", "parameters": dict(parameters)}
    metadata = {"name": "data", "namespace": "shop", "annotations": dict(annotations)}
    claim = {"metadata": metadata, "spec": {"storageClassName": "disk"}}
    top = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "disk"}}
    return documents(
        yaml({**top, **disk, "volumeBindingMode": mode}),
        yaml({"apiVersion": "v1", "kind": "PersistentVolumeClaim", **claim}),
    )


def reserved_volume(host):
    demand = {"key": "kubernetes.io/hostname", "operator": "In", "values": [host]}
    spec = {
        "claimRef": {"namespace": "shop", "name": "data"},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [demand]}]}},
    }
    top = {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "local"}}
    return yaml({**top, "spec": spec})


def test_a_start_up_taint_passes_unless_karpenter_takes_it_for_permanent(repo):
    assert rules(repo, eksctl(taints=[taint(STARTING)]), deployment()) == []
    found = rules(repo, node_pool("main", STARTING), deployment())
    assert found == ["error undeclared-startup-taint"]


def test_a_pool_that_may_have_no_nodes_takes_no_pod(repo):
    assert rules(repo, eksctl(minSize=0, maxSize=3), deployment()) == []
    assert rules(repo, eksctl(minSize=0, maxSize=0), deployment()) == ["error no-eligible-node"]


def test_no_replicas_prove_nothing_yet(repo):
    assert rules(repo, TAINTED_GPU, deployment(replicas=0)) == ["warning no-eligible-node"]


def test_a_claim_can_bind_without_the_scheduler(repo):
    pinned, waiting = deployment(nodeName="a", volumes=MOUNTS), storage("WaitForFirstConsumer")
    chosen = storage(
        "WaitForFirstConsumer", annotations={"volume.kubernetes.io/selected-node": "a"}
    )
    assert rules(repo, node("a"), pinned, waiting) == ["error volume-binding"]
    assert rules(repo, node("a"), pinned, waiting, reserved_volume("a")) == []
    assert rules(repo, node("a"), pinned, chosen) == []


def test_a_volume_that_is_reserved_for_the_claim_limits_its_nodes(repo):
    texts = (node("a"), deployment(volumes=MOUNTS), storage("WaitForFirstConsumer"))
    assert rules(repo, *texts, reserved_volume("gone")) == ["error no-eligible-node"]


@pytest.mark.parametrize(
    ("parameters", "found"), [({"skuName": "Premium_ZRS"}, 0), ({"zone": "a"}, 0), ({}, 1)]
)
def test_parameters_can_settle_a_disks_zone(repo, parameters, found):
    web = deployment(nodeSelector={ZONE: "a"}, volumes=MOUNTS)
    assert len(rules(repo, web, storage("Immediate", parameters))) == found


@pytest.mark.parametrize(("closed_by", "found"), [("os=windows", 0), ("dedicated=ml", 1)])
def test_a_linux_agent_is_not_sent_to_windows(repo, closed_by, found):
    agent = deployment("node-exporter", kind="DaemonSet")
    assert len(rules(repo, node("a"), node("b", f"{closed_by}:NoSchedule"), agent)) == found


@pytest.mark.parametrize(
    "text",
    [
        "persistence: {defaultNodeSelector: {enable: false, selector: ''}}",
        f"singleuser: {{{SELECTS}}}\nscheduling: {{userPods: {{{TOLERATES}}}}}",
        f"global: {{{SELECTS}}}\nserver: {{{TOLERATES}}}",
        f"spec: {{podTemplate: {{spec: {{{TOLERATES}}}}}, taskManager: {{{SELECTS}}}}}",
        f"spec: {{{SELECTS}, templates: [{{{TOLERATES}}}]}}",
    ],
)
def test_healthy_values_and_resources(repo, text):
    assert repo.write({"pool.yaml": TAINTED_GPU, "values.yaml": text}).found() == []


def test_an_ingress_controller_selects_by_match_labels(repo):
    router = "spec:\n  nodePlacement:\n    nodeSelector:\n      matchLabels: {pool: gpu}\n"
    repo.write({"pool.yaml": TAINTED_GPU, "router.yaml": router})
    assert repo.found() == ["router.yaml:4 warning no-eligible-node"]


@pytest.mark.parametrize(("value", "found"), [("true", 1), ("", 0)])
def test_a_value_on_a_health_taint_cancels_the_default(repo, value, found):
    toleration = {"key": "node.kubernetes.io/not-ready", "value": value, "effect": "NoExecute"}
    web = deployment(tolerations=[{**toleration, "tolerationSeconds": 600}])
    assert rules(repo, web) == ["warning toleration-seconds-misuse"] * found


def test_a_shared_prefix_is_no_near_spelling(repo):
    known = node("a", **{"cloud.google.com/gke-nodepool": "main"})
    for key, offered in (("gke-spot", False), ("gke-nodepol", True)):
        web = deployment(nodeSelector={f"cloud.google.com/{key}": "main"})
        (finding,) = repo.write({"all.yaml": documents(known, web)}).findings(
            "--complete-inventory"
        )
        assert ("Did you mean" in finding["remedy"]) is offered
