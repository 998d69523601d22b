"""Kustomize is spared the schema of Kubernetes only where that changes nothing."""

import pytest

from placement_lint.render.kustomize import schema
from tests.manifests import deployment

pytestmark = pytest.mark.usefixtures("kustomize")

TWO = deployment(containers=[{"name": "a", "image": "a"}, {"name": "b", "image": "b"}])
HEAD = "apiVersion: {}\nkind: {}\nmetadata: {{name: web}}\n"
CUSTOM = HEAD.format("example.com/v1", "Web")
ACCOUNT = HEAD.format("v1", "ServiceAccount")
INGRESS = HEAD.format("networking.k8s.io/v1", "Ingress")
OBJECTS = (
    TWO,
    INGRESS,
    CUSTOM + "spec: {nodeSelector: {a: b}, items: [a]}\n",
    ACCOUNT + "secrets: []\n",
)
CONTAINER = "spec: {template: {spec: {containers: [{name: b, image: c}]}}}\n"


@pytest.mark.parametrize(
    ("patch", "target", "is_spared"),
    [
        (CUSTOM + "spec: {items: [b]}\n", "", True),
        (INGRESS + "spec: {}\n", "", False),
        (ACCOUNT + "automountServiceAccountToken: false\n", "", True),
        (ACCOUNT + "secrets: [{name: a}]\n", "", False),
        (HEAD.format("apps/v1", "Deployment") + CONTAINER, ", target: {kind: Deployment}", False),
        (CUSTOM + CONTAINER, ", target: {name: .*}", False),
    ],
)
def test_the_output_is_the_same(repo, monkeypatch, patch, target, is_spared):
    files = {
        "a/all.yaml": "\n---\n".join(OBJECTS),
        "a/patch.yaml": patch,
        "a/kustomization.yaml": f"resources: [all.yaml]\npatches: [{{path: patch.yaml{target}}}]\n",
    }
    verdicts, judge = [], schema.is_spared
    monkeypatch.setattr(schema, "is_spared", lambda h: verdicts.append(judge(h)) or verdicts[-1])
    quick = [document.top.data for document in repo.render(files).documents]
    assert verdicts == [is_spared]
    monkeypatch.setattr(schema, "is_spared", lambda histories: False)
    assert quick == [document.top.data for document in repo.render().documents] != []
