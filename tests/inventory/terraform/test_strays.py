"""Near misses of the GKE module's inputs."""

import pytest

TAINTS = '[{ key = "db", value = "yes", effect = "NO_SCHEDULE" }]'


@pytest.mark.parametrize(
    ("pool", "inputs", "remedy"),
    [
        ('machine_typ = "e2-standard-4"', "", "Write machine_type."),
        ("max_node_count = 3", "", "Write max_count."),
        (f"taints = {TAINTS}", "", "Move it to node_pools_taints.data-a."),
        ("", 'node_pools_labels = { data_a = { a = "b" } }', "Write data-a."),
        ("min_count = 1, total_max_count = 3, node_count = 1", "", None),
        (f"taints = {TAINTS}", f"node_pools_taints = {{ data-a = {TAINTS} }}", None),
        (f"taints = {TAINTS}", "node_pools_taints = data.x.y.z", None),
        ("", f"node_pools_taints = {{ data-b = {TAINTS} }}", None),
    ],
)
def test_what_the_module_passes_over(repo, pool, inputs, remedy):
    module = f"""module "gke" {{
source = "terraform-google-modules/kubernetes-engine/google"
name = "main"
region = "europe-west1"
node_pools = [{{ name = "data-a", {pool} }}]
{inputs}
}}
"""
    findings = repo.write({"main.tf": module}).run("check", "--format=json").json["findings"]
    assert [(f["rule"], f["remedy"]) for f in findings] == [("misplaced-field", remedy)] * bool(
        remedy
    )
