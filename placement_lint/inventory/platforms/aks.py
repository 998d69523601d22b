"""What AKS adds to its nodes, whichever tool declares them."""

from placement_lint.inventory.draft import Draft
from placement_lint.inventory.reading import hidden, string, strings
from placement_lint.model.document import Field
from placement_lint.model.pool import INSTANCE_TYPE, ZONE, Label

_SCALE_SET_PRIORITY = "kubernetes.azure.com/scalesetpriority"
_PRIORITY = "kubernetes.azure.com/priority"


def agent_pool(
    draft: Draft,
    *,
    name: Field,
    size: Field,
    os: Field,
    priority: Field,
    mode: Field | None = None,
) -> None:
    """Call it after the declared taints are added, which may include the spot taint."""
    draft.platform = "aks"
    for key in ("kubernetes.azure.com/agentpool", "agentpool"):
        draft.label(key, name or draft.at, name.text)
    if mode is not None and mode.text:
        draft.label("kubernetes.azure.com/mode", mode, mode.text.lower())
    draft.label_from(INSTANCE_TYPE, size)
    draft.label_os(os)
    if priority.raw == "Spot":
        draft.label(_PRIORITY, priority, "spot")
        draft.label(_SCALE_SET_PRIORITY, priority, "spot")
        draft.platform_taint("AKS", priority, _SCALE_SET_PRIORITY, "spot")
    elif hidden(priority):
        draft.may_have(_SCALE_SET_PRIORITY, draft.at)
        draft.unknown_taints = True
    else:
        draft.label(_PRIORITY, priority or draft.at, "regular")


def split_gpus(draft: Draft, profile: Field) -> None:
    """Under a multi-instance profile, a node offers more GPUs than its machine has."""
    if string(profile) != "":
        draft.devices["nvidia.com/gpu"] = None


def add_zones(draft: Draft, zones: Field, location: str) -> None:
    """Zone `1` of `East US` is labelled `eastus-1`."""
    region = location.replace(" ", "").lower()
    numbers = strings(zones) if region else None
    names = tuple(f"{region}-{number}" for number in numbers) if numbers else None
    draft.labels[ZONE] = Label(zones or draft.at, names)
