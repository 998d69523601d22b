import json
import re

import pytest

from placement_lint.inventory.declarations import pools_in
from placement_lint.model.cluster import Cluster
from placement_lint.report.text.inventory import format_inventory, format_inventory_json
from placement_lint.sources.documents import read_documents
from tests.manifests import node_pool

TEXT = """\
apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata: {name: gpu}
spec:
  clusterRef: {name: prod}
  nodeLocations: [a, b]
  autoscaling: {minNodeCount: 0, maxNodeCount: 2}
  nodeConfig: {guestAccelerator: [{type: l4, count: 1}]}
---
{apiVersion: v1, kind: Node, metadata: {name: n1, labels: {disk: ssd, a: b}}, spec: {podCIDR: x}}
---
{apiVersion: v1, kind: Node, metadata: {name: "n2\\e[2J", labels: {disk: ssd}}, spec: {podCIDR: x}}
"""
CLUSTERS = [
    Cluster("prod", tuple(pools_in(read_documents(TEXT, "nodes.yaml").documents))),
    Cluster("dev"),
]


def test_text_groups_alike_nodes_and_escapes_their_names():
    assert (
        format_inventory(CLUSTERS)
        == """\
Cluster prod: 1 pool and 2 nodes, partial (there may be more)

  ContainerNodePool gpu  nodes.yaml:3
    size     0 to 4
    zones    a, b
    labels   cloud.google.com/gke-accelerator=l4
             cloud.google.com/gke-nodepool=gpu
             kubernetes.io/os=linux
    taints   nvidia.com/gpu=present:NoSchedule (added by GKE)

  2 Nodes  nodes.yaml:10
    names    n1 and n2\\x1b[2J
    labels   disk=ssd
    taints   none

Cluster dev: no nodes are known
"""
    )


def test_no_nodes_says_how_to_give_them():
    assert format_inventory([Cluster()]).startswith("No nodes were found. Give Node objects")


@pytest.mark.parametrize(
    ("cores", "said"),
    [
        ("4", r"estimated room on \S+\.xlarge: cpu 3\.\d+, memory [\d.]+Gi"),
        ("500m", "no instance type is within its limits"),
    ],
)
def test_the_machines_shown_are_within_the_pools_limits(repo, cores, said):
    repo.write({"pool.yaml": node_pool("general") + f"  limits: {{cpu: {cores}}}\n"})
    assert re.search(said, repo.run("nodes").out)


def test_json_places_each_taint():
    prod, dev = json.loads(format_inventory_json(CLUSTERS))["clusters"]
    assert dev == {"name": "dev", "complete": False, "pools": []}
    assert [pool["kind"] for pool in prod["pools"]] == ["ContainerNodePool", "Node", "Node"]
    (taint,) = prod["pools"][0]["taints"]
    assert (taint["key"], taint["added_by"], taint["path"], taint["line"]) == (
        "nvidia.com/gpu",
        "GKE",
        "nodes.yaml",
        8,
    )
