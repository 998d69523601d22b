"""A selected value that no pool has is a warning, unless something unread may declare it."""

import pytest

from tests.manifests import deployment, node_pool


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("main.tf", 'labels = { pool = "batch" }', "note"),
        ("pools/values.yaml", "nodePools:\n  - name: batch", "note"),
        ("a.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: {pools: batch}", "note"),
        ("a.yaml", "apiVersion: batch/v1\nkind: Job\nmetadata: {name: batch}", "warning"),
        ("a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: batch}", "warning"),
        ("values.yaml", "fullnameOverride: batch\nnamespace: batch", "warning"),
        ("flux.yaml", "postBuild:\n  substitute:\n    POOL: batch", "warning"),
    ],
)
def test_where_else_the_value_occurs(repo, path, text, severity):
    web = deployment(nodeSelector={"pool": "batch"})
    repo.write({"pool.yaml": node_pool("general"), "web.yaml": web, path: text})
    assert repo.found("--select=no-eligible-node") == [f"web.yaml:17 {severity} no-eligible-node"]
