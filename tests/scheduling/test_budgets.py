"""Which budgets, autoscalers and quotas go with which workloads, and what stays unknown."""

import shutil

import pytest

from tests.manifests import budget, deployment, documents, policy, requesting, yaml

needs_kustomize = pytest.mark.skipif(not shutil.which("kustomize"), reason="needs kustomize")
TARGET = {"kind": "Deployment", "name": "web"}


def verdicts(repo, *flags):
    workloads = repo.run("explain", "--format=json", *flags).json["workloads"]
    return {w["rendering"] or w["path"]: w["disruption"]["verdict"] for w in workloads}


def overlays(**environments):
    files = {
        "base/kustomization.yaml": yaml({"resources": ["web.yaml", "budget.yaml"]}),
        "base/web.yaml": deployment(),
        "base/budget.yaml": budget(minAvailable=1),
    }
    for name, settings in environments.items():
        files[f"{name}/kustomization.yaml"] = yaml({"resources": ["../base"], **settings})
    return files


@needs_kustomize
def test_a_budget_has_its_overlays_rendered_and_each_judged_apart(repo):
    repo.write(overlays(dev={}, prod={"replicas": [{"name": "web", "count": 3}]}))
    assert verdicts(repo) == {"dev": "blocked", "prod": "allowed"}
    (finding,) = repo.findings()
    assert (finding["path"], finding["message"][-12:]) == ("base/budget.yaml", "Affects dev.")


@needs_kustomize
def test_prefixed_copies_do_not_put_a_pod_under_two_budgets(repo):
    scaled = {"replicas": [{"name": "web", "count": 3}]}
    repo.write(overlays(dev={"namePrefix": "d-", **scaled}, prod={"namePrefix": "p-", **scaled}))
    assert verdicts(repo) == {"dev": "allowed", "prod": "allowed"}


def test_a_base_that_an_unrendered_overlay_may_scale_is_unknown(repo):
    repo.write(overlays(prod={"replicas": [{"name": "web", "count": 3}]}))
    assert verdicts(repo, "--render=never") == {"base/web.yaml": "unknown"}
    assert repo.found("--render=never") == []


def test_a_budget_that_its_kustomization_leaves_out_is_not_in_force(repo):
    files = overlays() | {"base/kustomization.yaml": "resources:\n- web.yaml\n# - budget.yaml\n"}
    assert repo.write(files).found() == []


def test_another_environments_policies_do_not_reach_a_workload(repo):
    quota = policy("ResourceQuota", hard={"limits.cpu": "1"})
    limited = [{"name": "main", "image": "app", "resources": {"limits": {"cpu": "100m"}}}]
    prod = documents(deployment(replicas=3, containers=limited), budget(minAvailable=2), quota)
    assert repo.write({"dev/all.yaml": deployment(), "prod/all.yaml": prod}).found() == []


def test_policies_reach_their_namespace_from_another_folder(repo):
    quota = policy("ResourceQuota", hard={"pods": "1"})
    files = {"apps/web/all.yaml": deployment(replicas=2), "teams/shop/quota.yaml": quota}
    files["budgets/shop/web.yaml"] = budget(minAvailable=2)
    assert repo.write(files).found() == [
        "apps/web/all.yaml:7 warning pods-refused",
        "budgets/shop/web.yaml:7 warning budget-blocks-drain",
    ]


def test_a_quota_with_no_namespace_stays_in_its_folder(repo):
    quota = policy("ResourceQuota", namespace="", hard={"pods": "0"})
    assert (
        repo.write({"a/quota.yaml": quota, "b/web.yaml": deployment(namespace="default")}).found()
        == []
    )


@pytest.mark.parametrize(
    ("manifests", "verdict", "severities"),
    [
        ([deployment(replicas="${N}"), budget(minAvailable=1)], "unknown", []),
        ([deployment(), budget(minAvailable="${N}")], "unknown", []),
        ([deployment(), budget(app="${APP}", minAvailable=1)], "unknown", []),
        ([deployment(), budget(minAvailable="1")], "allowed", ["error"]),
        ([deployment(), budget()], "blocked", ["warning"]),
        ([deployment(replicas=0), budget(minAvailable=1)], "allowed", []),
        ([deployment(replicas=2), budget(maxUnavailable=0)], "blocked", ["warning"]),
        ([deployment(kind="DaemonSet"), budget(maxUnavailable=1)], "blocked", []),
        ([deployment(), budget(minAvailable=1, selector={})], "blocked", ["warning"]),
        (
            [deployment(), budget(minAvailable=1, selector={}).replace("v1", "v1beta1")],
            "allowed",
            [],
        ),
    ],
)
def test_the_verdict_and_the_findings_of_odd_budgets(repo, manifests, verdict, severities):
    repo.write({"all.yaml": documents(*manifests)})
    assert verdicts(repo) == {"all.yaml": verdict}
    assert [f["severity"] for f in repo.findings("--min-severity=note")] == severities


@pytest.mark.parametrize(
    ("least", "verdict", "severities"),
    [
        (2, "allowed", []),
        (1, "blocked", ["warning"]),
        (0, "blocked", ["note"]),
        ("${N}", "unknown", []),
    ],
)
def test_keda_sets_the_fewest_pods(repo, least, verdict, severities):
    scaler = policy("ScaledObject", scaleTargetRef={"name": "web"}, minReplicaCount=least)
    repo.write({"all.yaml": documents(deployment(replicas=5), scaler, budget(minAvailable=1))})
    assert verdicts(repo) == {"all.yaml": verdict}
    assert [f["severity"] for f in repo.findings("--min-severity=note")] == severities


def test_an_autoscalers_minimum_is_what_is_wanted(repo):
    scaler = policy("HorizontalPodAutoscaler", scaleTargetRef=TARGET, minReplicas=3, maxReplicas=5)
    repo.write({"all.yaml": documents(deployment(), scaler)})
    assert repo.run("explain", "--format=json").json["workloads"][0]["replicas"]["wanted"] == 3


@pytest.mark.parametrize(
    "manifests",
    [
        [deployment(containers=requesting(cpu="${CPU}"))],
        [
            deployment(),
            policy("LimitRange", limits=[{"type": "Container", "max": {"cpu": "${N}"}}]),
        ],
    ],
)
def test_what_is_not_literal_draws_no_refusal(repo, manifests):
    quota = policy("ResourceQuota", hard={"cpu": "1"})
    assert repo.write({"all.yaml": documents(quota, *manifests)}).found() == []


@needs_kustomize
@pytest.mark.parametrize("flags", [(), ("teams/quota.yaml", "--context=.")])
def test_a_quota_has_the_overlays_of_its_namespace_rendered(repo, flags):
    scaled = {"namespace": "store", "replicas": [{"name": "web", "count": 3}]}
    files = {
        "teams/kustomization.yaml": yaml({"namespace": "store", "resources": ["quota.yaml"]}),
        "teams/quota.yaml": policy("ResourceQuota", namespace="", hard={"pods": "2"}),
        "base/kustomization.yaml": yaml({"resources": ["web.yaml"]}),
        "base/web.yaml": deployment(),
        "prod/kustomization.yaml": yaml({"resources": ["../base"], **scaled}),
    }
    assert repo.write(files).found(*flags) == ["prod/kustomization.yaml:6 warning pods-refused"]
