"""A chart's defaults are not what runs, where a release gives it values."""

import shutil

import pytest

from tests.manifests import budget, deployment, documents

pytestmark = pytest.mark.skipif(not shutil.which("helm"), reason="helm is not on PATH")

CHART = {
    "charts/web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "charts/web/templates/all.yaml": documents(deployment(), budget(minAvailable=1)),
}


@pytest.mark.parametrize(
    ("release", "is_blocked"),
    [
        ("chart: ours/web\n    values: [prod.yaml]", False),
        ("chart: ours/web", True),
        ("chart: ours/web-crds\n    values: [prod.yaml]", True),
    ],
)
def test_a_release_by_the_name_of_a_repository(repo, release, is_blocked):
    helmfile = f"releases:\n  - name: web\n    {release}\n"
    repo.write(CHART | {"deploy/helmfile.yaml": helmfile, "deploy/prod.yaml": "replicas: 2\n"})
    assert [f["rule"] for f in repo.findings()] == ["budget-blocks-drain"] * is_blocked
