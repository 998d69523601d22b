import json
import random
from pathlib import Path

import pytest

from placement_lint.inventory.paths import read_inventory
from placement_lint.inventory.pool_file.drift import drift, updated
from placement_lint.model.cluster import Cluster
from placement_lint.model.pool import HOSTNAME, ZONE
from placement_lint.report.pool_file import format_pool_file
from placement_lint.sources.snapshot import Snapshot

GROUP = "eks.amazonaws.com/nodegroup"
BY_HAND = """\
# Owned by the platform team.
kind: PlacementLintPools
version: 1
complete: true
platform: eks
pools:
  - name: web
    size: {min: 2, max: 9}  # See the autoscaler.
    zones: [a, b]
    labels:
      eks.amazonaws.com/nodegroup: web
      team: shop  # Billing reads this.
  # At zero most nights.
  - name: gpu
    taints: ["nvidia.com/gpu:NoSchedule"]
"""


def snapshot(text):
    return Snapshot(Path.cwd(), {"f": text.encode()})


def node(name, pool="", zone="a", taints=(), cordoned=False, memory="8Gi", **labels):
    labels |= {HOSTNAME: name, ZONE: zone} | ({GROUP: pool} if pool else {})
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels},
        "spec": {
            "taints": [{"key": key, "effect": "NoSchedule"} for key in taints],
            "unschedulable": cordoned,
        },
        "status": {"allocatable": {"memory": memory}},
    }


def today(*nodes):
    inventory = read_inventory(snapshot(json.dumps({"kind": "List", "items": nodes})), "f")
    return [Cluster("", inventory.pools, inventory.complete)]


def check(text, clusters):
    return drift(snapshot(text), "f", clusters)


def update(text, clusters):
    return updated(snapshot(text), "f", clusters)


def pools(text):
    return read_inventory(snapshot(text), "f").pools


MANAGED = format_pool_file(
    today(node("1", "web"), node("2", "web", "b"), node("3", "gpu", taints=["gpu"]))
)
NAMED = format_pool_file(today(node("m1"), node("m2")))


@pytest.mark.parametrize(
    ("text", "nodes", "expected"),
    [
        (MANAGED, [node("8", "web"), node("9", "web", cordoned=True, memory="8190Mi")], []),
        (MANAGED, [node("8", "db")], ["pool db is not in the file"]),
        (MANAGED, [node("8", "gpu")], ["pool gpu no longer has the taint gpu:NoSchedule"]),
        (MANAGED, [node("8", "web", taints=["x"])], ["pool web has the new taint x:NoSchedule"]),
        (MANAGED, [node("8", "web", team="a")], ["pool web has the new label team=a"]),
        (MANAGED, [node("8", "web", memory="1Gi")], ["pool web has another capacity"]),
        (
            MANAGED,
            [node("8", "web", "c")],
            [f"pool web runs on a new kind of machine, with {ZONE}=c"],
        ),
        (NAMED, [node("m1"), node("m3"), node("m4")], []),
        (NAMED, [node("m1", cordoned=True)], ["node m1 is cordoned"]),
        (NAMED, [node("m1"), node("m3", taints=["x"])], ["node m3 has the new taint x:NoSchedule"]),
        (
            NAMED,
            [node("m2", taints=["x"])],
            ["node m2 has the new taint x:NoSchedule", "node m1 is gone, and no other is like it"],
        ),
        (BY_HAND, [node("8", "web", team="shop")], []),
        (BY_HAND.replace("name: web", "name: front"), [node("8", "web", team="shop")], []),
        (
            BY_HAND,
            [node("8", "web", team="ads")],
            ["pool web has the label team=ads, where the file has shop"],
        ),
    ],
)
def test_drift_and_that_an_update_ends_it(text, nodes, expected):
    clusters = today(*nodes)
    assert check(text, clusters) == expected
    assert check(update(text, clusters), clusters) == []


def test_with_no_drift_the_text_stays():
    assert update(MANAGED, today(node("9", "web", memory="8190Mi"))) == MANAGED


def test_an_update_keeps_pools_and_zones_that_are_at_zero():
    merged = pools(update(MANAGED, today(node("9", "web", taints=["x"]))))
    found = [(p.labels[GROUP].value, p.labels[ZONE].value, p.taints[0].key) for p in merged]
    assert sorted(found) == [("gpu", "a", "gpu"), ("web", "a", "x"), ("web", "b", "x")]


def test_an_update_follows_the_names_of_unmanaged_nodes():
    assert update(NAMED, today(node("m1"), node("m3"))) == NAMED.replace("m2", "m3")


def test_an_update_keeps_comments_and_settings():
    assert update(BY_HAND, today(node("9", "web", team="news"))) == BY_HAND.replace("shop", "news")


def test_an_update_leaves_alone_a_pool_that_shares_an_anchor():
    text = """\
version: 1
pools:
- {name: web, taints: &both ["x:NoSchedule"]}
- {name: db, taints: *both}
"""
    web, db = pools(update(text, today(node("9", "web", taints=["y"]))))
    assert (web.taints[0].key, db.taints[0].key) == ("y", "x")


@pytest.mark.parametrize("seed", range(40))
def test_updates_settle(seed):
    rng = random.Random(seed)

    def some_day():
        nodes = (
            node(
                f"n{number}",
                rng.choice(["", "web", "gpu"]),
                rng.choice("abc"),
                rng.sample(["x", "y"], rng.choice([0, 0, 1])),
                rng.random() < 0.2,
                rng.choice(["1Gi", "2Gi"]),
                **rng.choice([{}, {"team": "shop"}, {"team": "on"}]),
            )
            for number in range(rng.randint(1, 5))
        )
        return today(*nodes)

    text = format_pool_file(some_day()) if seed % 2 else BY_HAND
    for clusters in (some_day(), some_day()):
        text = update(text, clusters)
        assert check(text, clusters) == []
        assert update(text, clusters) == text
