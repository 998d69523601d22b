import pytest

from tests.charts import CHARTS, cached_chart

pytestmark = pytest.mark.usefixtures("cache")

RELEASE = """
    apiVersion: helm.fluxcd.io/v1
    kind: HelmRelease
    metadata: {name: web, namespace: shop}
    spec:
      values: {nodeSelector: {pool: inline}}
      chart: """
LAYER = """
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: layer}
    data:
      values.yaml: "nodeSelector: {pool: layer, disk: ssd}"
    """


def test_inline_values_beat_a_config_map(charted, selectors, gaps):
    source = "{git: 'ssh://git@example.com/ops', path: chart}"
    layers = "\n      valuesFrom: [configMapKeyRef: {name: layer}]"
    charted.render({"web.yaml": RELEASE + source + layers, "layer.yaml": LAYER})
    assert (selectors(), gaps()) == ({"shop-web": {"pool": "inline", "disk": "ssd"}}, [])


def test_a_remote_chart_is_a_gap_until_it_is_downloaded(repo, helm, selectors, gaps):
    repo.render({"web.yaml": RELEASE + f"{{repository: '{CHARTS}/', name: certs, version: 1.0.0}}"})
    assert gaps() == ["remote-chart web.yaml:6"]
    cached_chart()
    repo.render()
    assert selectors()["certs"] == {"pool": "inline"}
