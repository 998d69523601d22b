"""What a pod gets that its manifest does not show."""

import pytest

GPU = "nvidia.com/gpu"
NOT_READY = "node.kubernetes.io/not-ready"


def sources(entries):
    return {entry["text"]: entry["source"] for entry in entries}


@pytest.fixture
def roles(lab):
    return [lab.node(role, {"role": role}) for role in ("infra", "worker")]


@pytest.mark.parametrize(
    ("namespace", "annotations", "allowed"),
    [
        ("shop", {}, ["worker"]),
        ("shop", {"openshift.io/node-selector": "role=infra"}, ["infra"]),
        ("shop", {"openshift.io/node-selector": ""}, ["infra", "worker"]),
        ("openshift-ingress", {}, ["infra", "worker"]),
        ("shop", {"scheduler.alpha.kubernetes.io/node-selector": "role=infra"}, []),
    ],
)
def test_a_project_selector_replaces_the_default(lab, roles, namespace, annotations, allowed):
    default = {"defaultNodeSelector": "role=worker"}
    verdicts = lab.verdicts(
        lab.object("Scheduler", "cluster", "config.openshift.io/v1", spec=default),
        lab.object("Namespace", namespace, metadata={"annotations": annotations}),
        *roles,
        lab.pod(namespace=namespace),
    )
    assert [name for name, verdict in verdicts.items() if verdict == "schedules"] == allowed


def test_an_added_selector_says_where_it_came_from(lab, roles):
    annotations = {"scheduler.alpha.kubernetes.io/node-selector": "role=infra"}
    namespace = lab.object("Namespace", "shop", metadata={"annotations": annotations})
    assert sources(lab.explain(*roles, namespace, lab.pod())["selectors"]) == {
        "role=infra": "added by Namespace shop (all.yaml:5)"
    }


@pytest.mark.parametrize(
    ("namespace", "expected"),
    [
        ("batch-eu", {"batch": "schedules", "plain": "blocked"}),
        ("shop", {"batch": "blocked", "plain": "schedules"}),
    ],
)
def test_the_config_injects_into_its_namespaces(lab, repo, namespace, expected):
    config = """
        injected:
          - namespaces: [batch-*]
            tolerations: [{key: batch, operator: Exists}]
            nodeSelector: {pool: batch}
    """
    repo.write({".placement-lint.yaml": config})
    nodes = lab.node("batch", {"pool": "batch"}, ["batch:NoSchedule"]), lab.node("plain")
    assert lab.verdicts(*nodes, lab.pod(namespace=namespace)) == expected


@pytest.mark.parametrize(
    ("label", "platform"),
    [
        ("eks.amazonaws.com/nodegroup", "EKS"),
        ("cloud.google.com/gke-nodepool", "GKE"),
        ("kubernetes.azure.com/agentpool", "AKS"),
        ("example.com/pool", None),
    ],
)
def test_only_some_platforms_tolerate_a_requested_resource(lab, label, platform):
    node = lab.node("gpu", {label: "gpu"}, [f"{GPU}=present:NoSchedule"], **{GPU: "1"})
    explained = lab.explain(node, lab.pod(requests={GPU: 1}))
    assert explained["nodes"][0]["verdict"] == ("schedules" if platform else "blocked")
    assert sources(explained["tolerations"]).get(f"{GPU}:NoSchedule") == (
        platform and f"added by {platform}, for the requested resource (all.yaml:3)"
    )
    assert lab.verdicts(node, lab.pod()) == {"gpu": "blocked"}


@pytest.mark.parametrize("host_network", [False, True])
def test_a_daemon_set_tolerates_pressure_but_not_an_unready_node(lab, host_network):
    kinds = ("disk-pressure", "network-unavailable", "not-ready", "unschedulable")
    nodes = (lab.node(kind, taints=[f"node.kubernetes.io/{kind}:NoSchedule"]) for kind in kinds)
    agent = lab.controller("DaemonSet", lab.pod(hostNetwork=host_network))
    assert lab.verdicts(*nodes, agent) == {
        "disk-pressure": "schedules",
        "network-unavailable": "schedules" if host_network else "blocked",
        "not-ready": "blocked",
        "unschedulable": "schedules",
    }


def test_the_daemon_set_controller_overwrites_a_timer(lab):
    timed = {"key": NOT_READY, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 5}
    node = lab.node("down", taints=[f"{NOT_READY}:NoExecute"])
    pod = lab.pod(tolerations=[timed])
    assert lab.explain(node, pod)["nodes"][0]["eviction"].startswith("evicted after 5 s")
    assert lab.explain(node, lab.controller("DaemonSet", pod))["nodes"][0]["eviction"] is None


def test_a_toleration_that_matches_nothing_still_cancels_the_default(lab):
    node = lab.node("down", taints=[f"{NOT_READY}:NoExecute"])
    useless = {"key": NOT_READY, "value": "true", "effect": "NoExecute"}
    plain, trapped = (lab.pod(nodeName="down", tolerations=t) for t in ([], [useless]))
    assert lab.explain(node, plain)["nodes"][0]["eviction"].startswith("evicted after 300 s")
    assert lab.explain(node, trapped)["nodes"][0]["eviction"].startswith("evicted at once")


def test_a_volume_s_match_fields_are_passed_over(lab, roles):
    def verdicts(**term):
        term["matchFields"] = [{"key": "metadata.name", "operator": "In", "values": ["elsewhere"]}]
        reach = {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
        place = {"namespace": "shop"}
        return lab.verdicts(
            *roles,
            lab.object("PersistentVolume", "disk", spec=reach),
            lab.object(
                "PersistentVolumeClaim", "data", metadata=place, spec={"volumeName": "disk"}
            ),
            lab.pod(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]),
        )

    infra = [{"key": "role", "operator": "In", "values": ["infra"]}]
    assert verdicts() == {"infra": "schedules", "worker": "schedules"}
    assert verdicts(matchExpressions=infra) == {"infra": "schedules", "worker": "blocked"}
