"""What is not known, or does not apply to a pod, is never an error."""

import pytest

from tests.manifests import TAINTED_GPU, deployment, documents, node, node_pool, taint, yaml

ZONE = "topology.kubernetes.io/zone"
CONTROL_PLANE = "node-role.kubernetes.io/control-plane:NoSchedule"
FOR_NO_SCHEDULE = [taint("dedicated=ml:NoSchedule")]


def manifest(kind, name, version="v1", metadata=(), **rest):
    metadata = {"name": name, "namespace": "shop", **dict(metadata)}
    return yaml({"apiVersion": version, "kind": kind, "metadata": metadata, **rest})


def namespace(key, value):
    annotations = {f"scheduler.alpha.kubernetes.io/{key}": value}
    return manifest("Namespace", "shop", metadata={"annotations": annotations})


def with_disk(mode, zones, **spec):
    topologies = [{"matchLabelExpressions": [{"key": ZONE, "values": zones}]}]
    storage = {"provisioner": "ebs.csi.aws.com", "allowedTopologies": topologies}
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    return documents(
        manifest("StorageClass", "disk", "storage.k8s.io/v1", volumeBindingMode=mode, **storage),
        manifest("PersistentVolumeClaim", "data", spec={"storageClassName": "disk"}),
        deployment(volumes=volumes, **spec),
    )


def in_any_of(*zones):
    terms = [{"matchExpressions": [{"key": ZONE, "operator": "In", "values": [z]}]} for z in zones]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    return {"nodeAffinity": required}


QUIET = {
    "a variable node name": (node("a", "x:NoSchedule"), deployment(nodeName="${NODE}")),
    "a variable default toleration": (
        node("a", "x:NoSchedule"),
        namespace("defaultTolerations", '[{"key": "${KEY}", "operator": "Exists"}]'),
        deployment(),
    ),
    "a pinned pod needs no spelling": (
        node("a", CONTROL_PLANE),
        deployment(nodeName="a", tolerations=[taint("node-role.kubernetes.io/master:NoSchedule")]),
    ),
    "pinned to a node of some pool": (
        node_pool("gpu", "dedicated=ml:NoExecute"),
        deployment(nodeName="elsewhere", tolerations=FOR_NO_SCHEDULE),
    ),
    "a finished pod": (
        node("a", "dedicated=ml:NoExecute"),
        manifest(
            "Pod",
            "done",
            spec={"nodeName": "a", "tolerations": FOR_NO_SCHEDULE, "containers": [{"image": "a"}]},
            status={"phase": "Succeeded"},
        ),
    ),
    "a topology with no zone": (node("a", **{ZONE: "a"}), with_disk("WaitForFirstConsumer", [])),
    "one term for each zone": (with_disk("Immediate", ["a", "b"], affinity=in_any_of("a", "b")),),
}


@pytest.mark.parametrize("case", QUIET)
def test_quiet(repo, case):
    assert repo.write({"all.yaml": documents(*QUIET[case])}).found("--complete-inventory") == []


def test_a_zone_with_no_term_is_still_found(repo):
    repo.write({"all.yaml": with_disk("Immediate", ["a", "b", "c"], affinity=in_any_of("a", "b"))})
    assert [finding["rule"] for finding in repo.findings()] == ["volume-binding"]


@pytest.mark.parametrize(("name", "found"), [("${NAMESPACE}", 0), ("shop", 1)])
def test_a_variable_namespace_may_be_the_one_that_the_config_names(repo, name, found):
    config = """
        injected: [{namespaces: [ml], tolerations: [{key: dedicated, operator: Exists}]}]
        reserved: [{nodes: {pool: gpu}, namespaces: [ml]}]
        """
    web = deployment(namespace=name, nodeSelector={"pool": "gpu"})
    repo.write({".placement-lint.yaml": config, "web.yaml": web, "pool.yaml": TAINTED_GPU})
    assert len(repo.found("--complete-inventory")) == found
    assert len(repo.write({"pool.yaml": node_pool("gpu")}).found("--complete-inventory")) == found


def test_a_variable_namespace_selector_leaves_the_verdict_unknown(repo):
    texts = (node("a"), namespace("node-selector", "pool=${POOL}"), deployment())
    report = repo.write({"all.yaml": documents(*texts)}).run("explain", ".", "--format=json").json
    assert report["workloads"][0]["nodes"][0]["verdict"] == "unknown"


def test_a_contradiction_under_another_scheduler_is_a_warning(repo):
    web = deployment(nodeSelector={ZONE: "b"}, affinity=in_any_of("a"), schedulerName="volcano")
    assert repo.write({"web.yaml": web}).found() == ["web.yaml:17 warning impossible-constraint"]


def test_a_job_runs_no_more_pods_than_it_has_completions(repo):
    spec = {
        "parallelism": 5,
        "completions": 2,
        "template": {"spec": {"containers": [{"image": "a"}]}},
    }
    repo.write({"all.yaml": documents(node("a"), manifest("Job", "once", "batch/v1", spec=spec))})
    (job,) = repo.run("explain", ".", "--format=json").json["workloads"]
    assert job["replicas"] == {"wanted": 2, "placed": 2}
