"""What EKS adds to its nodes, whichever tool declares them."""

from collections.abc import Iterator

from placement_lint.inventory.draft import Draft
from placement_lint.inventory.platforms import karpenter
from placement_lint.inventory.reading import hidden, said, string, strings
from placement_lint.model.document import Field, is_literal
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import (
    ARCH,
    COMPUTE_TYPE,
    INSTANCE_TYPE,
    KARPENTER,
    OS,
    ZONE,
    Label,
    PodFilter,
    Pool,
)
from placement_lint.model.pool_spec import NodeTemplate
from placement_lint.sources.embedded import tops_of

CAPACITY_TYPE = "eks.amazonaws.com/capacityType"
_NODE_GROUP = "eks.amazonaws.com/nodegroup"
_BUILT_IN_POOLS = {"general-purpose": ("amd64",), "system": ("amd64", "arm64")}
_TEMPLATE_TAG = "k8s.io/cluster-autoscaler/node-template/"


def managed_group(
    draft: Draft, *, name: Field, image: Field, instance_types: Field, capacity_type: Field
) -> None:
    """The labels of a managed node group. Call it before the declared labels are added."""
    draft.platform = "eks"
    draft.label(_NODE_GROUP, name or draft.at, name.text)
    draft.label_from(INSTANCE_TYPE, instance_types)
    draft.label(ZONE, draft.at, None)
    draft.label_os(image)
    for mark, architecture in (("ARM_64", "arm64"), ("X86_64", "amd64")):
        if mark in image.raw.upper():
            draft.label(ARCH, image, architecture)
    capacity = {"": "ON_DEMAND", "onDemand": "ON_DEMAND", "spot": "SPOT"}
    written = string(capacity_type)
    value = None if written is None else capacity.get(written, written)
    draft.label(CAPACITY_TYPE, capacity_type or draft.at, value)


def self_managed_group(draft: Draft, *, tags: Field, propagated: bool = False) -> None:
    """An Auto Scaling group. Call it after the declared labels and taints are added.

    While it has no node, Cluster Autoscaler knows its labels and taints only from its `tags`,
    unless the tool that makes it has `propagated` them there.
    """
    draft.platform = "eks"
    draft.labels.setdefault(ZONE, Label(draft.at, None))
    written = tags.entries()
    if propagated or hidden(tags) or not all(map(is_literal, written)):
        return
    labels, taints = (
        {key.removeprefix(prefix): tag for key, tag in written.items() if key.startswith(prefix)}
        for prefix in (f"{_TEMPLATE_TAG}label/", f"{_TEMPLATE_TAG}taint/")
    )
    values = {key: None if tag.unknown else tag.raw for key, tag in labels.items()}
    draft.node_template = NodeTemplate(tags, values, frozenset(taints))


def prefix_delegation(values: Field) -> Field | None:
    """The setting among the VPC CNI add-on's values, which are a mapping or a string of one."""
    tops = tops_of(values) or [values]
    return tops[0].at("env.ENABLE_PREFIX_DELEGATION") or None


def hybrid_nodes(draft: Draft) -> Pool:
    """Machines outside AWS, each of which is set up by a file of its own."""
    draft.platform = "eks"
    draft.label(COMPUTE_TYPE, draft.at, "hybrid")
    draft.absent_labels |= {_NODE_GROUP, CAPACITY_TYPE}
    draft.leave_open()
    draft.unsure(draft.at, "hybrid nodes are set up elsewhere: their labels and taints are unknown")
    return draft.declared()


def fargate_profile(draft: Draft, selectors: Field) -> Pool:
    """A node for each pod that a selector matches, and for no other."""
    draft.platform = "eks"
    draft.label(COMPUTE_TYPE, draft.at, "fargate")
    draft.label(OS, draft.at, "linux")
    draft.platform_taint("EKS", draft.at, COMPUTE_TYPE, "fargate")
    draft.serves = tuple(map(_pod_filter, selectors.items())) or (PodFilter("*", sure=False),)
    return draft.declared()


def _pod_filter(selector: Field) -> PodFilter:
    """What cannot be read matches any pod."""
    labels = selector["labels"].entries()
    readable = ((key, value.text or "*") for key, value in labels.items() if value.literal)
    namespace = selector["namespace"].text
    return PodFilter(namespace or "*", tuple(readable), bool(namespace) and selector.literal)


def auto_mode_pools(enabled: Field, names: Field, cluster: str) -> Iterator[Pool]:
    """Auto Mode's built-in Karpenter pools. The cluster takes further ones as `NodePool`s."""
    if not enabled.boolean:
        return
    for name in (strings(names) or ()) if said(names) else _BUILT_IN_POOLS:
        draft = Draft(enabled, "Auto Mode pool", name, "eks", cluster, beside={KARPENTER})
        karpenter.begin(draft, karpenter.AUTO_MODE)
        draft.label(karpenter.NODE_POOL, enabled, name)
        for key, operator, values in (
            (ARCH, "In", _BUILT_IN_POOLS.get(name, ())),
            (karpenter.CAPACITY_TYPE, "In", ("on-demand",)),
            ("eks.amazonaws.com/instance-category", "In", ("c", "m", "r")),
            ("eks.amazonaws.com/instance-generation", "Gt", ("4",)),
        ):
            karpenter.require(draft, Requirement(enabled, key, operator, values))
        if name == "system":
            draft.platform_taint("EKS", enabled, "CriticalAddonsOnly")
        yield karpenter.finish(draft, karpenter.AUTO_MODE, enabled)
