"""What EKS adds to its nodes, whichever tool declares them."""

from collections.abc import Iterator

from placement_lint.inventory.draft import Draft
from placement_lint.inventory.known_labels import INSTANCE_TYPE
from placement_lint.inventory.reading import said, string, strings
from placement_lint.model.document import Field
from placement_lint.model.pool import ARCH, OS, ZONE, PodFilter, Pool

COMPUTE_TYPE = "eks.amazonaws.com/compute-type"
CAPACITY_TYPE = "eks.amazonaws.com/capacityType"
_NODE_GROUP = "eks.amazonaws.com/nodegroup"
_BUILT_IN_POOLS = ("general-purpose", "system")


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


def fargate_profile(draft: Draft, selectors: Field) -> Pool:
    """A node for each pod that a selector matches, and for no other."""
    draft.platform = "eks"
    draft.label(COMPUTE_TYPE, draft.at, "fargate")
    draft.label(OS, draft.at, "linux")
    draft.platform_taint("EKS", draft.at, COMPUTE_TYPE, "fargate")
    draft.serves = tuple(map(_pod_filter, selectors.items())) or (PodFilter("*"),)
    return draft.declared()


def _pod_filter(selector: Field) -> PodFilter:
    """What cannot be read matches any pod."""
    labels = selector["labels"].entries()
    readable = ((key, value.text or "*") for key, value in labels.items() if value.literal)
    return PodFilter(selector["namespace"].text or "*", tuple(readable))


def auto_mode_pools(enabled: Field, names: Field, cluster: str) -> Iterator[Pool]:
    """Auto Mode's built-in Karpenter pools."""
    if not enabled.boolean:
        return
    for name in (strings(names) or ()) if said(names) else _BUILT_IN_POOLS:
        draft = Draft(enabled, "Auto Mode pool", name, "eks", cluster)
        draft.label("karpenter.sh/nodepool", enabled, name)
        draft.label(COMPUTE_TYPE, enabled, "auto")
        draft.label(OS, enabled, "linux")
        draft.open_labels.append("karpenter.sh/")
        # The system pool is tainted CriticalAddonsOnly, with a value and effect we cannot confirm.
        draft.unknown_taints = name != "general-purpose"
        yield draft.declared()
