"""What `--kubernetes-version` changes."""

import pytest

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
HOSTNAME = "kubernetes.io/hostname"
WEB = {"matchLabels": {"app": "web"}}


def across(ask, *versions):
    return [ask(("--kubernetes-version", version)) for version in versions]


def test_the_event_names_the_taint_until_1_34(lab):
    manifests = lab.node("n", taints=["gpu=yes:NoSchedule"]), lab.pod()
    assert across(lambda flags: lab.explain(*manifests, flags=flags)["event"], "1.33", "1.34") == [
        "0/1 nodes are available: 1 node(s) had untolerated taint {gpu: yes}.",
        "0/1 nodes are available: 1 node(s) had untolerated taint(s).",
    ]


SIDECAR = {"name": "s", "restartPolicy": "Always", "resources": {"requests": {"cpu": 3}}}


@pytest.mark.parametrize(
    ("spec", "versions"),
    [
        ({"initContainers": [SIDECAR]}, ("1.28", "1.29")),
        ({"resources": {"requests": {"cpu": 5}}}, ("1.33", "1.34")),
    ],
)
def test_sidecars_and_pod_level_requests_come_to_count(lab, spec, versions):
    manifests = lab.node("n"), lab.pod(requests={"cpu": 2}, **spec)
    verdicts = across(lambda flags: lab.verdicts(*manifests, flags=flags)["n"], *versions)
    assert verdicts == ["schedules", "blocked"]


@pytest.mark.parametrize(
    ("fields", "versions", "placed"),
    [
        ({"nodeTaintsPolicy": "Honor"}, ("1.25", "1.26"), [1, 3]),
        ({"nodeTaintsPolicy": "Honor", "minDomains": 2}, ("1.26", "1.27"), [3, 1]),
    ],
)
def test_newer_spread_fields_are_dropped_by_older_servers(lab, fields, versions, placed):
    spread = {"topologyKey": HOSTNAME, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
    pod = lab.pod(topologySpreadConstraints=[{**spread, "labelSelector": WEB, **fields}])
    nodes = lab.node("open"), lab.node("closed", taints=["maintenance:NoSchedule"])
    manifests = *nodes, lab.controller("Deployment", pod, replicas=3)
    counts = across(lambda flags: lab.explain(*manifests, flags=flags)["replicas"], *versions)
    assert [count["placed"] for count in counts] == placed


def test_match_label_keys_free_a_rollout_from_1_31(lab):
    term = {"topologyKey": HOSTNAME, "labelSelector": WEB, "matchLabelKeys": ["pod-template-hash"]}
    pod = lab.pod(affinity={"podAntiAffinity": {REQUIRED: [term]}})
    manifests = lab.node("n"), lab.controller("Deployment", pod)
    found = across(lambda flags: lab.findings(*manifests, flags=flags), "1.30", "1.31")
    assert [[f["rule"] for f in findings] for findings in found] == [["rollout-deadlock"], []]


def test_a_comparing_toleration_needs_a_feature_gate_from_1_35(lab):
    pod = lab.pod(tolerations=[{"key": "sla", "operator": "Gt", "value": "9"}])

    def severity(flags):
        (finding,) = lab.findings(pod, flags=("--select=invalid-toleration", *flags))
        return finding["severity"]

    assert across(severity, "1.34", "1.35") == ["error", "warning"]


def test_a_namespace_selector_that_only_excludes_excludes_nothing_in_1_34(lab):
    others = {"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["shop"]}
    term = {"topologyKey": HOSTNAME, "labelSelector": WEB}
    term["namespaceSelector"] = {"matchExpressions": [others]}
    wary = {"affinity": {"podAntiAffinity": {REQUIRED: [term]}}}

    def verdicts(running, incoming):
        manifests = lab.node("n"), lab.pod("old", nodeName="n", **running), lab.pod(**incoming)
        return across(lambda flags: lab.verdicts(*manifests, flags=flags)["n"], "1.33", "1.34")

    assert verdicts({}, wary) == ["schedules", "blocked"]
    assert verdicts(wary, {}) == ["schedules", "schedules"]
