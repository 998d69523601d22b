"""A quota demands requests, and something that is not evaluated may fill them in."""

import pytest

from tests.manifests import deployment, documents, policy, requesting, yaml

QUOTA = policy("ResourceQuota", hard={"requests.cpu": "1"})
POD = {"spec": {"containers": [{"resources": {"requests": {"+(cpu)": "10m"}}}]}}
IN_TERRAFORM = """
    resource "kubernetes_manifest" "defaults" {
      manifest = {
        apiVersion = "kyverno.io/v1"
        kind       = "ClusterPolicy"
        spec       = { rules = [{ generate = { kind = "LimitRange" } }] }
      }
    }
"""


def kyverno(**rule):
    return yaml({"apiVersion": "kyverno.io/v1", "kind": "ClusterPolicy", "spec": {"rules": [rule]}})


def gatekeeper(location):
    head = {"apiVersion": "mutations.gatekeeper.sh/v1", "kind": "Assign"}
    return yaml(head | {"spec": {"location": location}})


def project_template(kind):
    objects = [{"kind": kind, "metadata": {"namespace": "${PROJECT_NAME}"}}]
    return yaml({"apiVersion": "template.openshift.io/v1", "kind": "Template", "objects": objects})


def refusals(repo):
    return repo.findings("--select", "pods-refused")


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("policy.yaml", kyverno(generate={"kind": "LimitRange"}), "note"),
        ("policy.yaml", kyverno(generate={"kind": "NetworkPolicy"}), "warning"),
        ("policy.yaml", kyverno(mutate={"patchStrategicMerge": POD}), "note"),
        ("policy.yaml", kyverno(validate={"pattern": POD}), "warning"),
        ("policy.tf", IN_TERRAFORM, "note"),
        ("policy.yaml", gatekeeper("spec.containers[name:*].resources.requests.cpu"), "note"),
        ("policy.yaml", gatekeeper("spec.dnsPolicy"), "warning"),
        ("project.yaml", project_template("LimitRange"), "note"),
        ("project.yaml", project_template("RoleBinding"), "warning"),
    ],
)
def test_missing_requests(repo, path, text, severity):
    (finding,) = refusals(repo.write({"app.yaml": documents(QUOTA, deployment()), path: text}))
    assert finding["severity"] == severity
    assert (f"{path} may give it defaults" in finding["message"]) == (severity == "note")


def test_defaults_do_not_help_a_pod_that_asks_for_too_much(repo):
    app = documents(QUOTA, deployment(containers=requesting(cpu="2")))
    repo.write({"app.yaml": app, "policy.yaml": kyverno(generate={"kind": "LimitRange"})})
    assert [finding["severity"] for finding in refusals(repo)] == ["warning"]


def test_a_stored_result_does_not_outlast_a_new_policy(repo):
    repo.commit({"app.yaml": documents(QUOTA, deployment()), "policy.yaml": kyverno(name="a")})
    assert [finding["severity"] for finding in refusals(repo)] == ["warning"]
    repo.write({"policy.yaml": kyverno(generate={"kind": "LimitRange"})})
    assert [finding["severity"] for finding in refusals(repo)] == ["note"]
