import pytest

from tests.charts import CHARTS, cached_chart

pytestmark = pytest.mark.usefixtures("cache")

BUNDLE = f"""
    defaultNamespace: certs
    helm:
      repo: {CHARTS}
      chart: certs
      version: 1.0.0
      values:
        nodeSelector: {{a: inline, b: inline, c: inline}}
      valuesFiles: [values.yaml]
    """
TARGETS = """targetCustomizations:
      - {name: prod, clusterName: prod, helm: {values: {nodeSelector: {c: prod}}}}
      - {name: dev}
      - {name: edge, doNotDeploy: true}
    """


def test_each_customization_is_rendered_and_files_beat_inline_values(repo, helm, gaps):
    cached_chart()
    repo.render({"a/fleet.yaml": BUNDLE + TARGETS, "a/values.yaml": "nodeSelector: {b: file}"})
    found = {
        d.origin.destination: d.top.at("spec.template.spec.nodeSelector").data
        for d in repo.result.documents
        if d.name == "certs"
    }
    base = {"a": "inline", "b": "file"}
    assert found == {"prod": base | {"c": "prod"}, "": base | {"c": "inline"}}
    assert not any("edge" in label for label in repo.labels)
    assert (gaps(), repo.standing) == ([], [])


def test_the_bundle_may_be_a_chart(charted, selectors):
    charted.render(
        {"chart/fleet.yaml": "helm: {releaseName: a, values: {nodeSelector: {pool: b}}}"}
    )
    assert selectors() == {"a": {"pool": "b"}}


def test_a_missing_file_is_a_gap_and_a_bundle_of_manifests_is_none(repo, gaps):
    cached_chart()
    repo.render({"a/fleet.yaml": BUNDLE, "b/fleet.yaml": "defaultNamespace: b"})
    assert gaps() == ["missing-file a/fleet.yaml:1"]
