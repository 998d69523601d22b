"""An inventory written as a pool file, and read back."""

import json
import random
from pathlib import Path

import pytest

from placement_lint.inventory.paths import read_inventory
from placement_lint.model.cluster import Cluster
from placement_lint.model.pool import HOSTNAME, ZONE
from placement_lint.model.settings import Settings
from placement_lint.report.pool_file import format_pool_file
from placement_lint.sources.snapshot import Snapshot

NOT_READY = "node.kubernetes.io/not-ready"
SETTINGS = Settings(taint_roles={NOT_READY: "condition"})
GROUP = "eks.amazonaws.com/nodegroup"


def read(text):
    return read_inventory(Snapshot(Path.cwd(), {"in": text.encode()}), "in")


def write(text):
    inventory = read(text)
    return format_pool_file([Cluster("", inventory.pools, inventory.complete, settings=SETTINGS)])


def node(name, labels, taints=(), cordoned=False, memory="8Gi"):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {HOSTNAME: name, **labels}},
        "spec": {
            "taints": [{"key": key, "effect": "NoSchedule"} for key in taints],
            "unschedulable": cordoned,
        },
        "status": {"allocatable": {"memory": memory, "hugepages-1Gi": "0"}},
    }


def dump(*nodes):
    return json.dumps({"kind": "List", "items": nodes})


def facts(pool):
    return dict(pool.labels), set(pool.taints), pool.cordon is not None


def test_a_managed_pool_keeps_which_labels_go_together():
    image = "eks.amazonaws.com/nodegroup-image"
    text = write(
        dump(
            node(
                "ip-1",
                {GROUP: "web", ZONE: "a", "topology.k8s.aws/zone-id": "z1", image: "x"},
                ["web"],
            ),
            node(
                "ip-2",
                {GROUP: "web", ZONE: "b", "topology.k8s.aws/zone-id": "z2", image: "y"},
                ["web"],
            ),
        )
    )
    assert (
        text
        == """\
kind: PlacementLintPools
version: 1
complete: false  # Set this to true once every pool is listed, those at zero nodes too.
platform: eks
pools:
  - name: web
    labels:
      eks.amazonaws.com/nodegroup: web
    taints: ["web:NoSchedule"]
    capacity: {memory: 8Gi}
    exact: true
    openLabels: [eks.amazonaws.com/nodegroup-image]
    variants:
      - labels:
          topology.k8s.aws/zone-id: z1
          topology.kubernetes.io/zone: a
      - labels:
          topology.k8s.aws/zone-id: z2
          topology.kubernetes.io/zone: b
"""
    )


def test_churn_in_a_managed_pool_changes_nothing():
    def web(name, **state):
        return node(name, {GROUP: "web", "topology.local/node": name}, **state)

    later = dump(web("ip-7", taints=[NOT_READY]), web("ip-8", cordoned=True), web("ip-9"))
    assert write(dump(web("ip-1"))) == write(later)


@pytest.mark.parametrize("labels", [{}, {GROUP: "web"}])
def test_leaving_out_a_passing_taint_never_opens_a_node(labels):
    text = write(dump(node("a", labels, [NOT_READY])))
    assert NOT_READY not in text
    assert read(text).pools[0].unknown_taints


@pytest.mark.parametrize("seed", range(25))
def test_unmanaged_nodes_come_back_as_they_were(seed):
    rng = random.Random(seed)
    choices = {ZONE: "ab", "on": ["y", "1", ""], "node-role.kubernetes.io/db": [""], HOSTNAME: "h"}
    nodes = [
        node(
            f"n{number}",
            {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.6},
            rng.sample(["x", "y"], rng.randrange(3)),
            cordoned=rng.random() < 0.2,
            memory=rng.choice(["1Gi", "1025Mi"]),
        )
        for number in range(rng.randint(1, 6))
    ]
    if seed % 3 == 0:
        del nodes[0]["metadata"]["labels"][HOSTNAME]
    text = write(dump(*nodes))
    before, after = read(dump(*nodes)), read(text)
    assert {p.name: facts(p) for p in after.pools} == {p.name: facts(p) for p in before.pools}
    assert {(p.is_node, p.open_labels) for p in after.pools} == {(True, ())}
    assert {p.name: p.allocatable["memory"] for p in after.pools} == {
        p.name: p.allocatable["memory"] for p in before.pools
    }
    assert after.complete
    assert write(dump(*reversed(nodes))) == write(text) == text


DECLARED = """\
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: b}
spec:
  template:
    spec:
      nodeClassRef: {kind: EC2NodeClass}
      taints: [{key: "${KEY}", effect: NoSchedule}]
      startupTaints: [{key: starting, effect: NoExecute}]
      requirements:
        - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["0"]}
        - {key: karpenter.k8s.aws/instance-size, operator: NotIn, values: [nano, micro]}
        - {key: karpenter.k8s.aws/instance-gpu-name, operator: DoesNotExist}
        - {key: topology.kubernetes.io/zone, operator: In, values: [a, b]}
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: prod}
nodeGroups: [{name: c, minSize: 0, maxSize: 0, labels: "${LABELS}"}]
fargateProfiles: [{name: d, selectors: [{namespace: "j*", labels: {a: b}}]}]
"""


def test_declared_pools_come_back_as_they_were():
    def everything(pool):
        settings = (
            pool.name,
            pool.cluster,
            pool.platform,
            pool.min_size,
            pool.max_size,
            pool.serves,
        )
        unsure = (set(pool.open_labels), pool.absent_labels, pool.unknown_taints)
        return facts(pool), settings, unsure, pool.startup_taints

    again = read(write(DECLARED)).pools
    assert list(map(everything, again)) == list(map(everything, read(DECLARED).pools))
