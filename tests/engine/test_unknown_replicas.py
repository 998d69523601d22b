"""A budget that a chart works out from a number of replicas that is not known."""

import shutil

import pytest

from tests.charts import application, cached_chart
from tests.manifests import budget, deployment, documents

pytestmark = pytest.mark.skipif(not shutil.which("helm"), reason="helm is not on PATH")


@pytest.mark.parametrize(("replicas", "is_blocked"), [(2, True), (3, False), ("${N:=1}", False)])
def test_a_budget_from_the_replicas(repo, cache, replicas, is_blocked):
    spare = "{{ div (int .Values.replicas) 3 }}"
    objects = documents(deployment(replicas=3), budget(maxUnavailable=7).replace("7", spare))
    metadata = "apiVersion: v2\nname: certs\nversion: 1.0.0\n"
    cached_chart({"Chart.yaml": metadata, "templates/all.yaml": objects})
    repo.write({"app.yaml": application({"replicas": replicas})})
    assert [f["rule"] for f in repo.findings()] == ["budget-blocks-drain"] * is_blocked
