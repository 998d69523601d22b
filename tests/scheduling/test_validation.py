"""Refusals that a real API server showed, beyond the recorded ones."""

import pytest

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def said(findings):
    return [(f["severity"], f["rule"], f["message"].partition(": ")[2]) for f in findings]


@pytest.mark.parametrize(
    ("kind", "written", "keys", "severity", "reason"),
    [
        ("Pod", 1, 1, "error", "app is in both matchLabelKeys and the labelSelector"),
        ("Deployment", 1, 1, "warning", "so its pods are refused"),
        ("Deployment", 2, 1, "error", "app is in both matchLabelKeys and the labelSelector"),
        ("Pod", 0, 2, "error", "app is in matchLabelKeys twice"),
    ],
)
def test_a_key_may_reach_the_selector_only_once(lab, kind, written, keys, severity, reason):
    selector = {"matchExpressions": [{"key": "app", "operator": "Exists"}] * written}
    term = {"topologyKey": "rack", "labelSelector": selector, "matchLabelKeys": ["app"] * keys}
    pod = lab.pod(affinity={"podAntiAffinity": {REQUIRED: [term]}})
    (finding,) = lab.findings(pod if kind == "Pod" else lab.controller(kind, pod))
    assert (finding["rule"], finding["severity"]) == ("invalid-constraint", severity)
    assert reason in finding["message"]


@pytest.mark.parametrize(
    ("time", "refused"), [("2024-01-01", True), ("2024-01-01T00:00:00Z", False)]
)
def test_a_taint_s_time(lab, time, refused):
    node = lab.node("n", taints=["gpu:NoExecute"])
    node["spec"]["taints"][0]["timeAdded"] = time
    refusal = ("error", "invalid-taint", "timeAdded is not an RFC 3339 time.")
    assert said(lab.findings(node)) == [refusal] * refused


def test_a_volume_s_node_affinity_needs_its_terms(lab):
    assert said(
        lab.findings(lab.object("PersistentVolume", "disk", spec={"nodeAffinity": {}}))
    ) == [("error", "invalid-constraint", "nodeAffinity holds no terms.")]


def test_a_volume_s_node_affinity_out_of_place(lab):
    spec = {"local": {"path": "/data", "nodeAffinity": {"required": {}}}}
    (finding,) = lab.findings(lab.object("PersistentVolume", "disk", spec=spec))
    assert finding["remedy"] == "Move it to spec.nodeAffinity."


def test_a_runtime_class_s_selector_out_of_place(lab):
    runtime = lab.object("RuntimeClass", "kata", "node.k8s.io/v1", nodeSelector={"kata": "yes"})
    (finding,) = lab.findings(runtime)
    assert finding["remedy"] == "Move it to scheduling.nodeSelector."
