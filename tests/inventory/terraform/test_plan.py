import json
from pathlib import Path

import pytest

from placement_lint.inventory.paths import read_inventory
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.pool import ARCH, ZONE
from placement_lint.sources.snapshot import Snapshot

GROUP = {
    "cluster_name": "prod",
    "node_group_name": "gpu",
    "ami_type": "AL2023_ARM_64_STANDARD",
    "labels": {"team": "ml"},
    "taint": [{"key": "dedicated", "value": "ml", "effect": "NO_SCHEDULE"}],
    "scaling_config": [{"min_size": 0, "max_size": 4}],
}


def resource(address, values, **more):
    kind = address.split(".")[-2]
    return {"address": address, "mode": "managed", "type": kind, "values": values, **more}


def read(data):
    text = (
        data if isinstance(data, str) else json.dumps({"format_version": "1.0", **data}, indent=1)
    )
    return read_inventory(Snapshot(Path.cwd(), {"tf.json": text.encode()}), "tf.json")


def state(*resources):
    return read({"values": {"root_module": {"child_modules": [{"resources": resources}]}}})


def plan(**change):
    address = "aws_eks_node_group.gpu"
    return read({"resource_changes": [{**resource(address, None), "change": change}]})


def taints(pool):
    return list(map(str, pool.taints))


def test_an_eks_group_is_named_and_placed_by_its_address_and_never_quoted():
    address = 'module.eks.aws_eks_node_group.this["gpu"]'
    inventory = state(
        resource(address, GROUP), resource("data.aws_eks_node_group.x", GROUP, mode="data")
    )
    (pool,) = inventory.pools
    assert (str(pool), pool.cluster, pool.max_size) == (f"node group {address}", "prod", 4)
    assert taints(pool) == ["dedicated=ml:NoSchedule"]
    assert pool.taints[0].at.span[:2] == ("tf.json", 9)
    assert not pool.taints[0].at.document.quotable
    assert pool.label(ARCH).value == "arm64"
    assert (inventory.complete, inventory.before) == (True, None)


def test_a_gke_cluster_lists_its_own_pools_and_mirrors_the_others():
    gpu = {"name": "gpu", "node_config": [{"guest_accelerator": [{"type": "l4", "count": 1}]}]}
    cluster = {"name": "prod", "node_pool": [{"name": "default-pool"}, gpu]}
    inline, own = state(
        resource("google_container_cluster.c", cluster),
        resource("google_container_node_pool.gpu", {**gpu, "cluster": "projects/p/clusters/prod"}),
    ).pools
    assert (inline.name, taints(inline)) == ("google_container_cluster.c.node_pool[0]", [])
    assert (own.cluster, taints(own)) == ("prod", ["nvidia.com/gpu=present:NoSchedule"])


def test_aks_default_and_spot_pools():
    system = {"name": "system", "only_critical_addons_enabled": True, "node_count": 2}
    cluster = {
        "id": "/x/prod",
        "name": "prod",
        "location": "West Europe",
        "default_node_pool": [system],
    }
    cheap = {
        "kubernetes_cluster_id": "/x/prod",
        "name": "cheap",
        "priority": "Spot",
        "zones": ["1", "2"],
        "node_taints": ["batch:NoExecute"],
        "auto_scaling_enabled": True,
        "min_count": 0,
        "max_count": 9,
    }
    default, spot = state(
        resource("azurerm_kubernetes_cluster.c", cluster),
        resource("azurerm_kubernetes_cluster_node_pool.cheap", cheap),
    ).pools
    assert (taints(default), default.max_size) == (["CriticalAddonsOnly=true:NoSchedule"], 2)
    assert taints(spot) == [
        "batch:NoExecute",
        "kubernetes.azure.com/scalesetpriority=spot:NoSchedule",
    ]
    assert (spot.label(ZONE).values, spot.max_size) == (("westeurope-1", "westeurope-2"), 9)


@pytest.mark.parametrize(
    "other",
    [
        resource("helm_release.autoscaler", {"chart": "karpenter"}),
        resource("aws_autoscaling_group.workers", {}),
        resource(
            "aws_eks_cluster.c", {"compute_config": [{"enabled": True, "node_pools": ["system"]}]}
        ),
        resource("google_container_cluster.c", {"cluster_autoscaling": [{"enabled": True}]}),
        resource("google_container_cluster.c", {"enable_autopilot": True}),
        resource("azurerm_kubernetes_cluster_node_pool.without_its_cluster", {}),
    ],
    ids=lambda other: other["address"],
)
def test_signs_of_other_nodes_make_it_partial(other):
    assert not state(resource("aws_eks_node_group.gpu", GROUP), other).complete


def test_a_plan_gives_before_and_after():
    inventory = plan(before={**GROUP, "taint": []}, after=GROUP)
    assert taints(inventory.before[0]) == []
    assert taints(inventory.pools[0]) == ["dedicated=ml:NoSchedule"]
    assert plan(before=None, after=GROUP).before == ()
    destroyed = plan(before=GROUP, after=None)
    assert (destroyed.pools, len(destroyed.before), destroyed.complete) == ((), 1, False)


@pytest.mark.parametrize("mask", ["after_unknown", "after_sensitive"])
def test_what_is_not_known_yet_or_sensitive_is_unknown(mask):
    hidden = {"taint": [{"value": True}], "labels": {"team": True, "later": True}}
    (pool,) = plan(after=GROUP, **{mask: hidden}).pools
    assert (pool.taints, pool.unknown_taints) == ((), True)
    assert pool.label("team").values is pool.label("later").values is None
    assert pool.label("other") is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format_version": "1.0",\n"password": *hunter2}', "tf.json:2: cannot be read as JSON"),
        (
            '{"format_version": "1.0", "values": ' + "[" * 100_000,
            "tf.json:1: cannot be read as JSON",
        ),
        (
            '{"version": 4, "terraform_version": "1.9.0", "lineage": "hunter2"}',
            "terraform show -json",
        ),
        ('{"format_version": "1.0", "values": {"root_module": "hunter2"}}', "holds no nodes"),
    ],
    ids=["broken", "deep", "raw state", "no pools"],
)
def test_errors_never_quote_the_file(text, message):
    with pytest.raises(PlacementLintError, match=message) as raised:
        read(text)
    assert "hunter2" not in str(raised.value)
