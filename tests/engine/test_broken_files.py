"""A file that cannot be parsed is never a silent pass where it may bear on placement."""

import pytest

from tests.manifests import BLANKET


def gaps(repo):
    found = repo.run("check", "--format", "json").json["coverage"]["gaps"]
    return [f"{gap['path']}:{gap['line']}" for gap in found]


@pytest.mark.parametrize(
    "text",
    [
        'locals {\n  taints = ["a"\n',
        'resource "helm_release" "web" {\n  chart = "web"\n',
        'resource "kubernetes_manifest" "web" {\n  manifest = {}\n',
        'resource "aws_eks_node_group_ "gpu" {\n}\n',
    ],
)
def test_a_broken_block_that_nothing_needs_is_a_gap(repo, text):
    repo.write({"infra/main.tf": "# On top\n" + text, "dns/main.tf": "locals {\n  zone = [\n"})
    assert gaps(repo) == ["infra/main.tf:2"]


def test_a_whole_number_with_an_exponent(repo):
    text = 'resource "aws_eks_node_group" "x" {\n  labels = { a = 1e3, b = "2e3-${25E-1}" }\n}'
    repo.write({"main.tf": text})
    (cluster,) = repo.run("nodes", "--format", "json").json["clusters"]
    assert cluster["pools"][0]["labels"].items() >= {"a": "1000", "b": "2e3-2.5"}.items()


@pytest.mark.parametrize("kind", ["PodDisruptionBudget", "ResourceQuota", "Application"])
def test_a_broken_object_that_pods_depend_on_is_a_gap(repo, kind):
    text = "apiVersion: v1\nkind: {}\nmetadata:\n\tname: web\n"
    repo.write({"needed.yaml": text.format(kind), "service.yaml": text.format("Ingress")})
    assert gaps(repo) == ["needed.yaml:4"]
    assert repo.run("check").status == 0


def test_nodes_says_what_it_cannot_tell_of_a_pool(repo):
    pool = 'resource "aws_eks_node_group" "x" { labels = { a = local.a } }\n'
    repo.write({"main.tf": pool + "locals { a = local.a }"})
    assert "main.tf:2: a pool's labels cannot be told: local.a refers to" in repo.run("nodes").err


def test_a_broken_fixture_is_only_a_gap(repo):
    repo.write({"spec/fixtures/bad.yaml": "kind: Deployment\ntolerations: []\noops\nmore: 1\n"})
    assert repo.found() == repo.found("--context", ".", "spec/fixtures/bad.yaml") == []
    assert gaps(repo) == ["spec/fixtures/bad.yaml:4"]
    assert repo.found("spec/fixtures") == ["spec/fixtures/bad.yaml:4 error unreadable-file"]


def test_a_sound_fixture_is_judged(repo):
    repo.write({"fixtures/app.yaml": BLANKET})
    assert [finding["rule"] for finding in repo.findings()] == ["empty-key-exists"]
