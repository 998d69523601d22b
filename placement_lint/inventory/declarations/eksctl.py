"""eksctl's `ClusterConfig`: node groups, managed or not, Fargate profiles and Auto Mode."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.known_labels import INSTANCE_TYPE, REGION
from placement_lint.inventory.platforms import eks
from placement_lint.inventory.reading import first, hidden
from placement_lint.model.document import Field
from placement_lint.model.pool import ZONE, Pool

_KUBELET_FLAGS = ("node-labels", "register-with-taints")


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    cluster = top.at("metadata.name").text or ""
    for group in top["nodeGroups"].items():
        yield _node_group(top, _self_managed(group, cluster), group)
    for group in top["managedNodeGroups"].items():
        yield _node_group(top, _managed(group, cluster), group)
    for profile in top["fargateProfiles"].items():
        draft = _draft(profile, "Fargate profile", cluster)
        yield eks.fargate_profile(draft, profile["selectors"])
    auto_mode = top["autoModeConfig"]
    yield from eks.auto_mode_pools(auto_mode["enabled"], auto_mode["nodePools"], cluster)


def _draft(entry: Field, kind: str, cluster: str) -> Draft:
    name = entry["name"]
    return Draft(name or entry, kind, name.raw or entry.dotted, "eks", cluster)


def _self_managed(group: Field, cluster: str) -> Draft:
    draft = _draft(group, "node group", cluster)
    mixed = group.at("instancesDistribution.instanceTypes")
    draft.label_from(INSTANCE_TYPE, mixed or group["instanceType"])
    draft.label_os(group["amiFamily"])
    draft.may_have("node-lifecycle", draft.at)
    return draft


def _managed(group: Field, cluster: str) -> Draft:
    draft = _draft(group, "node group", cluster)
    eks.managed_group(
        draft,
        name=group["name"],
        image=group["amiFamily"],
        instance_types=first(group["instanceTypes"], group["instanceType"]),
        capacity_type=group.at("instanceMarketOptions.marketType"),
    )
    spot = group["spot"]
    if spot.boolean or hidden(spot) or group["instanceMarketOptions"]:
        draft.label(eks.CAPACITY_TYPE, spot or draft.at, "SPOT" if spot.boolean else None)
    return draft


def _node_group(top: Field, draft: Draft, group: Field) -> Pool:
    draft.label("alpha.eksctl.io/nodegroup-name", draft.at, group["name"].text)
    draft.label_from("alpha.eksctl.io/cluster-name", top.at("metadata.name"))
    draft.label_from(REGION, top.at("metadata.region"))
    # Subnets narrow the cluster's zones in a way that the file need not show.
    zones = group["availabilityZones"]
    draft.label_from(ZONE, zones if zones or group["subnets"] else top["availabilityZones"])
    draft.add_labels(group["labels"])
    written = group["taints"]
    draft.add_taints(
        taints.from_map(written) if written.is_mapping else taints.from_objects(written)
    )
    desired = group["desiredCapacity"]
    draft.resize(first(group["minSize"], desired), first(group["maxSize"], desired))
    if any(flag in group["overrideBootstrapCommand"].raw for flag in _KUBELET_FLAGS):
        draft.leave_open()
    return draft.declared()


DECLARATIONS = (
    Declaration(
        "ClusterConfig",
        ("eksctl.io",),
        _read,
        taint_lists=("nodeGroups.*.taints", "managedNodeGroups.*.taints"),
    ),
)
