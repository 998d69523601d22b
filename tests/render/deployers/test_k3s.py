import pytest

from tests.charts import CHARTS, cached_chart

pytestmark = pytest.mark.usefixtures("cache")

CHART = f"""
    apiVersion: helm.cattle.io/v1
    kind: HelmChart
    metadata: {{name: certs, namespace: kube-system}}
    spec:
      repo: {CHARTS}
      chart: certs
      version: 1.0.0
      targetNamespace: certs
      valuesContent: |
        nodeSelector: {{a: content, b: content, c: content}}
    """
CONFIG = """
    apiVersion: helm.cattle.io/v1
    kind: HelmChartConfig
    metadata: {name: certs, namespace: kube-system}
    spec:
      valuesContent: |
        nodeSelector: {b: config, c: config}
    """


def test_a_config_beats_the_chart_and_set_beats_both(repo, helm, selectors, gaps, where):
    cached_chart()
    repo.render({"certs.yaml": CHART + "  set: {nodeSelector.c: '1'}", "config.yaml": CONFIG})
    assert selectors()["certs"] == {"a": "content", "b": "config", "c": "1"}
    assert where(repo.pod(name="certs")["nodeSelector"]["b"]) == "config.yaml:6"
    assert (repo.only(name="certs").namespace, gaps()) == ("certs", [])


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", ["remote-chart certs.yaml:6"]),
        ("  chartContent: H4sI", ["not-evaluated certs.yaml:11"]),
        (
            "  valuesSecrets: [{name: a}]",
            ["remote-chart certs.yaml:6", "unknown-value certs.yaml:11"],
        ),
    ],
)
def test_what_cannot_be_read_is_a_gap(repo, gaps, more, expected):
    repo.render({"certs.yaml": CHART + more})
    assert gaps() == expected
