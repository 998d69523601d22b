import pytest

from tests.manifests import documents, node, yaml

SPEC = {"nodeSelector": {"pool": "gpu"}, "containers": [{"name": "main", "image": "app:1"}]}
TEMPLATE = {"template": {"spec": SPEC}}


def manifest(api, kind, spec):
    return yaml({"apiVersion": api, "kind": kind, "metadata": {"name": "web"}, "spec": spec})


@pytest.mark.parametrize(
    ("api", "kind", "spec"),
    [
        ("v1", "Pod", SPEC),
        ("v1", "ReplicationController", TEMPLATE),
        *(
            ("apps/v1", k, TEMPLATE)
            for k in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
        ),
        ("batch/v1", "Job", TEMPLATE),
        ("batch/v1", "CronJob", {"jobTemplate": {"spec": TEMPLATE}}),
        ("apps.openshift.io/v1", "DeploymentConfig", TEMPLATE),
        ("argoproj.io/v1alpha1", "Rollout", TEMPLATE),
    ],
)
def test_each_kind_is_whole(repo, api, kind, spec):
    (finding,) = repo.write({"a.yaml": documents(manifest(api, kind, spec), node("a"))}).findings()
    assert (finding["severity"], finding["message"].split()[:2]) == ("error", [kind, "web"])


def test_a_kind_of_another_group_is_a_fragment(repo):
    text = manifest("batch.volcano.sh/v1alpha1", "Job", TEMPLATE)
    (finding,) = repo.write({"a.yaml": documents(text, node("a"))}).findings()
    assert finding["severity"] == "warning"


def test_another_scheduler_is_unknown_and_said_so(repo):
    text = manifest("v1", "Pod", {**SPEC, "schedulerName": "volcano"})
    report = (
        repo.write({"a.yaml": documents(text, node("a"))}).run("check", "--format", "json").json
    )
    assert report["findings"] == []
    assert report["skipped"] == [{"path": "a.yaml", "reason": "another scheduler: volcano"}]
