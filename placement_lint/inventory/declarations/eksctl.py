"""eksctl's `ClusterConfig`: node groups, managed or not, Fargate profiles and Auto Mode."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft
from placement_lint.inventory.platforms import eks
from placement_lint.inventory.reading import count, each, first, hidden, said
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, KARPENTER, REGION, ZONE, Pool

_DEFAULT_TYPE = "m5.large"
_DEFAULT_SIZE = 2
_OTHER_CHOICES_OF_TYPE = ("instanceSelector", "launchTemplate", "outpostARN")


def _read(top: Field, _: Neighbours) -> Iterator[Pool]:
    for group in top["nodeGroups"].items():
        yield _self_managed(top, group)
    for group in top["managedNodeGroups"].items():
        yield _managed(top, group)
    for profile in top["fargateProfiles"].items():
        draft = _draft(top, profile, "Fargate profile")
        review(draft, "Fargate profile", profile)
        yield eks.fargate_profile(draft, profile["selectors"])
    cluster, auto_mode = top.at("metadata.name").text or "", top["autoModeConfig"]
    yield from eks.auto_mode_pools(auto_mode["enabled"], auto_mode["nodePools"], cluster)
    if remote := top.at("remoteNetworkConfig.remoteNodeNetworks"):
        yield eks.hybrid_nodes(Draft(remote, "remote network", "hybrid", cluster=cluster))


def _draft(top: Field, entry: Field, kind: str) -> Draft:
    name, cluster = entry["name"], top.at("metadata.name").text or ""
    draft = Draft(name or entry, kind, name.raw or entry.dotted, "eks", cluster)
    if _runs_karpenter(top):
        draft.beside.add(KARPENTER)
    for addon in top["addons"].items():
        if addon["name"].raw == "vpc-cni":
            draft.prefix_delegation = eks.prefix_delegation(addon["configurationValues"])
    return draft


def _runs_karpenter(top: Field) -> bool:
    """eksctl installs it, or prepares the cluster as Karpenter's own guide does."""
    return bool(
        top["karpenter"]
        or top.at("autoModeConfig.enabled").boolean
        or top.at("metadata.tags")["karpenter.sh/discovery"]
        or any("karpenter" in arn.raw.lower() for arn in each(top, "iamIdentityMappings.*.arn"))
    )


def _self_managed(top: Field, group: Field) -> Pool:
    draft = _draft(top, group, "node group")
    mixed = group.at("instancesDistribution.instanceTypes")
    draft.label_from(INSTANCE_TYPE, mixed or group["instanceType"])
    draft.label_os(group["amiFamily"])
    draft.may_have("node-lifecycle", draft.at)
    _add_group(draft, top, group)
    asked = group["propagateASGTags"]
    eks.self_managed_group(draft, tags=group["tags"], propagated=asked.boolean or hidden(asked))
    return draft.declared()


def _managed(top: Field, group: Field) -> Pool:
    draft = _draft(top, group, "node group")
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
    _add_group(draft, top, group)
    if draft.max_size == 0 and not group["maxSize"]:
        draft.max_size = 1  # EKS takes no smaller maximum.
    return draft.declared()


def _add_group(draft: Draft, top: Field, group: Field) -> None:
    draft.label("alpha.eksctl.io/nodegroup-name", draft.at, group["name"].text)
    draft.label_from("alpha.eksctl.io/cluster-name", top.at("metadata.name"))
    draft.label_from(REGION, top.at("metadata.region"))
    # Subnets narrow the cluster's zones in a way that the file need not show.
    zones = first(group["availabilityZones"], group["localZones"])
    is_narrowed = zones or group["subnets"] or group["outpostARN"]
    draft.label_from(ZONE, zones if is_narrowed else top["availabilityZones"])
    choices = ("instanceType", "instanceTypes", "instancesDistribution", *_OTHER_CHOICES_OF_TYPE)
    if not any(said(group[name]) for name in choices) and not top["outpost"]:
        draft.label(INSTANCE_TYPE, draft.at, _DEFAULT_TYPE)
    draft.add_labels(group["labels"])
    written = group["taints"]
    draft.add_taints(
        taints.from_map(written) if written.is_mapping else taints.from_objects(written)
    )
    _add_kubelet(draft, top, group)
    _resize(draft, group)
    review(draft, "ClusterConfig", top)
    review(draft, "eksctl group", group)


def _add_kubelet(draft: Draft, top: Field, group: Field) -> None:
    delegates = draft.prefix_delegation
    is_ipv4 = top.at("kubernetesNetworkConfig.ipFamily").raw in ("", "IPv4")
    if is_ipv4 and delegates is not None and delegates.raw == "false":
        draft.kubelet = draft.kubelet._replace(pods_by_addresses=True)
    config = group["kubeletExtraConfig"]
    draft.configure_kubelet(config)
    draft.limit_pods(group["maxPodsPerNode"])
    draft.add_taints(taints.from_objects(config["registerWithTaints"]))


def _resize(draft: Draft, group: Field) -> None:
    """A missing bound is the desired size; with none, the minimum is 2 and the maximum follows."""
    desired = group["desiredCapacity"]
    least = first(group["minSize"], desired)
    most = first(group["maxSize"], desired, least)
    draft.resize(least, most)
    if not said(least):
        draft.min_size = min(_DEFAULT_SIZE, count(most) or _DEFAULT_SIZE)
        draft.max_size = draft.max_size if said(most) else _DEFAULT_SIZE


DECLARATIONS = (
    Declaration(
        "ClusterConfig",
        ("eksctl.io",),
        _read,
        taint_lists=("nodeGroups.*.taints", "managedNodeGroups.*.taints"),
    ),
)
