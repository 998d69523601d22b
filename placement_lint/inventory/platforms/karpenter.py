"""What Karpenter makes of a pool, whether a `NodePool` declares it or EKS Auto Mode does."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from placement_lint.inventory.draft import Draft
from placement_lint.inventory.known_labels import known_labels
from placement_lint.model.document import Field
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import (
    ARCH,
    COMPUTE_TYPE,
    INSTANCE_TYPE,
    KARPENTER,
    OS,
    REGION,
    ZONE,
    Label,
    Platform,
    Pool,
)
from placement_lint.scheduling.labels import meets

NODE_POOL = "karpenter.sh/nodepool"
PROVISIONER = "karpenter.sh/provisioner-name"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
_ON_EVERY_NODE = (ZONE, REGION, INSTANCE_TYPE, OS, ARCH, CAPACITY_TYPE)
# Karpenter's NormalizedLabels, which it applies to a pool's demands and to a pod's alike.
_CURRENT_SPELLING = {
    "beta.kubernetes.io/arch": ARCH,
    "beta.kubernetes.io/os": OS,
    "beta.kubernetes.io/instance-type": INSTANCE_TYPE,
    "failure-domain.beta.kubernetes.io/zone": ZONE,
    "failure-domain.beta.kubernetes.io/region": REGION,
}


class Provider(NamedTuple):
    """`group` is the API group of its node classes, and the domain of its labels."""

    platform: Platform
    group: str
    node_classes: tuple[str, ...]


AUTO_MODE = Provider("eks", "eks.amazonaws.com", ("NodeClass",))
AWS = Provider("eks", "karpenter.k8s.aws", ("EC2NodeClass", "AWSNodeTemplate"))
PROVIDERS = (
    AWS,
    AUTO_MODE,
    Provider("aks", "karpenter.azure.com", ("AKSNodeClass",)),
    Provider("gke", "karpenter.k8s.gcp", ("GCENodeClass",)),
)


def begin(draft: Draft, provider: Provider | None, name_label: str = NODE_POOL) -> None:
    """The labels of every node that it launches. Call it before the pool's own are added."""
    draft.autoscaler = KARPENTER
    draft.absent_labels |= {NODE_POOL, PROVISIONER}
    for key in _ON_EVERY_NODE:
        draft.label(key, draft.at, None)
    draft.label(name_label, draft.at, draft.at.text)
    if provider is None:
        draft.open_labels.append("karpenter.")
        for platform in known_labels().platforms.values():
            draft.open_labels += platform.signs
        return
    draft.platform = provider.platform
    draft.open_labels += ("karpenter.sh/", f"{provider.group}/")
    if provider is AUTO_MODE:
        draft.label(COMPUTE_TYPE, draft.at, "auto")
        draft.label(OS, draft.at, "linux")
    if provider.platform != "eks":  # Whether a node is a spot one is decided at its launch.
        for key in sorted(known_labels().platforms[provider.platform].settled):
            draft.may_have(key, draft.at)


def require(draft: Draft, requirement: Requirement) -> None:
    """Narrow one label to what the requirement allows. A custom label exists once it is named."""
    key, operator = _CURRENT_SPELLING.get(requirement.key, requirement.key), requirement.operator
    if operator == "DoesNotExist":
        draft.labels.pop(key, None)
        draft.absent_labels.add(key)
        return
    so_far = draft.labels.get(key) or Label(requirement.at, None, optional=True)
    values, limits = so_far.values, so_far.limits
    if requirement.values:
        if operator == "In" and values is None:
            values = requirement.values
        limits += (replace(requirement, key=key),)
    if values is not None:
        left = tuple(value for value in values if all(meets(bound, value) for bound in limits))
        # With no value left, no machine will do. Of any other label, nothing is known then.
        is_void = not left and (key == ARCH or "/instance-" in key or "/sku-" in key)
        limits = (Requirement(so_far.at, key, "In", values), *limits) if is_void else ()
        values = left or None
    # Mirrors `Requirements.Intersects`: under NotIn, a node may be launched without the label.
    optional = operator == "NotIn" and so_far.optional
    draft.labels[key] = Label(requirement.at, values, limits, optional, "Karpenter")


def finish(draft: Draft, provider: Provider | None, requirements: Field) -> Pool:
    """The pool, with the machines that its labels allow."""
    if provider and provider.platform != "gke":
        _choose_machines(draft, provider, requirements)
    for old, current in _CURRENT_SPELLING.items():
        if (label := draft.labels.get(current)) and (label.values or label.limits):
            draft.labels.setdefault(old, replace(label, set_by=""))
    return draft.declared(lists_startup_taints=True)


def _choose_machines(draft: Draft, provider: Provider, requirements: Field) -> None:
    from placement_lint.inventory.machines.choice import Setup, required_machines
    from placement_lint.inventory.machines.derived import SCHEMES

    scheme = SCHEMES[provider.group]
    setup = Setup(provider.platform, draft.kubelet, (), scheme)
    named = draft.labels.get(INSTANCE_TYPE)
    at = named.at if named and named.values else requirements or draft.at
    draft.machines = required_machines(at, draft.labels, draft.absent_labels, setup, scheme)
    draft.unlisted(at, [machine.name for machine in draft.machines.types if not machine.known])


def provider_of(group: str, kind: str, keys: Iterable[str]) -> Provider | None:
    """By the node class that a pool names, or else by the labels that it requires."""
    domains = {key.partition("/")[0] for key in keys if "/instance-" in key or "/sku-" in key}
    named = (p for p in PROVIDERS if group == p.group or (kind in p.node_classes and not group))
    return next(named, None) or next((p for p in PROVIDERS if p.group in domains), None)
