"""Karpenter's `NodePool` and the older `Provisioner`: sets of nodes that could be launched."""

from collections.abc import Iterator
from typing import NamedTuple

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.draft import EVERY_LABEL, Draft, draft_of
from placement_lint.inventory.known_labels import INSTANCE_TYPE, REGION, known_labels
from placement_lint.inventory.platforms import eks
from placement_lint.inventory.reading import said, strings
from placement_lint.model.document import Field
from placement_lint.model.pod import Requirement
from placement_lint.model.pool import ARCH, OS, ZONE, Label, Platform, Pool
from placement_lint.scheduling.labels import meets

_NODE_POOL = "karpenter.sh/nodepool"
_PROVISIONER = "karpenter.sh/provisioner-name"
_ON_EVERY_NODE = (ZONE, REGION, INSTANCE_TYPE, OS, ARCH, "karpenter.sh/capacity-type")
# Karpenter's NormalizedLabels, which it applies to a pool's demands and to a pod's alike.
_CURRENT_SPELLING = {
    "beta.kubernetes.io/arch": ARCH,
    "beta.kubernetes.io/os": OS,
    "beta.kubernetes.io/instance-type": INSTANCE_TYPE,
    "failure-domain.beta.kubernetes.io/zone": ZONE,
    "failure-domain.beta.kubernetes.io/region": REGION,
}
_BOUNDS = {"Gt": ("Gt", 0), "Gte": ("Gt", -1), "Lt": ("Lt", 0), "Lte": ("Lt", 1)}


class _Provider(NamedTuple):
    platform: Platform
    open_labels: tuple[str, ...]


_AUTO_MODE = "NodeClass"
_PROVIDERS = {
    "EC2NodeClass": _Provider("eks", ("karpenter.k8s.aws/",)),
    _AUTO_MODE: _Provider("eks", ()),
    "AKSNodeClass": _Provider("aks", ("karpenter.azure.com/",)),
    "GCENodeClass": _Provider("gke", ("karpenter.k8s.gcp/",)),
}


def _node_pool(top: Field, _: Neighbours) -> Iterator[Pool]:
    template = top.at("spec.template")
    draft = draft_of(top, "NodePool")
    draft.resize(top.at("spec.replicas"), top.at("spec.replicas"))
    _add_provider(draft, template.at("spec.nodeClassRef.kind"))
    yield _pool(draft, _NODE_POOL, template.at("metadata.labels"), template["spec"])


def _provisioner(top: Field, _: Neighbours) -> Iterator[Pool]:
    draft = draft_of(top, "Provisioner")
    _add_provider(draft, top.at("spec.providerRef.kind"))
    yield _pool(draft, _PROVISIONER, top.at("spec.labels"), top["spec"])


def _add_provider(draft: Draft, node_class: Field) -> None:
    provider = _PROVIDERS.get(node_class.raw)
    if provider is None:
        draft.open_labels.append("karpenter.")
        for platform in known_labels().platforms.values():
            draft.open_labels += platform.signs
        return
    draft.platform = provider.platform
    draft.open_labels += ("karpenter.sh/", *provider.open_labels)
    if node_class.raw == _AUTO_MODE:
        draft.label(eks.COMPUTE_TYPE, node_class, "auto")
    if provider.platform != "eks":  # Whether a node is a spot one is decided at its launch.
        for key in sorted(known_labels().platforms[provider.platform].settled):
            draft.may_have(key, node_class)


def _pool(draft: Draft, name_label: str, labels: Field, spec: Field) -> Pool:
    draft.absent_labels |= {_NODE_POOL, _PROVISIONER}
    for key in _ON_EVERY_NODE:
        draft.label(key, draft.at, None)
    draft.label(name_label, draft.at, draft.at.text)
    draft.add_labels(labels)
    if said(spec["requirements"]) and not spec["requirements"].is_list:
        draft.open_labels.append(EVERY_LABEL)
    for requirement in spec["requirements"].items():
        _require(draft, requirement)
    for old, current in _CURRENT_SPELLING.items():
        if (label := draft.labels.get(current)) and (label.values or label.limits):
            draft.labels.setdefault(old, label)
    draft.add_taints(taints.from_objects(spec["taints"]))
    draft.startup_taints = tuple(filter(None, taints.from_objects(spec["startupTaints"])))
    return draft.declared(lists_startup_taints=True)


def _require(draft: Draft, at: Field) -> None:
    """Narrow one label to what the requirement allows. A custom label exists once it is named."""
    key, operator = at["key"].text, at["operator"].text
    if not key:
        draft.open_labels.append(EVERY_LABEL)
        return
    key = _CURRENT_SPELLING.get(key, key)
    if operator == "DoesNotExist":
        draft.labels.pop(key, None)
        draft.absent_labels.add(key)
        return
    # An instance type may lack one of its provider's labels, such as a GPU's name, and pass NotIn.
    optional = operator == "NotIn" and key.startswith((*draft.open_labels, "eks.amazonaws.com/"))
    so_far = draft.labels.get(key) or Label(at, None, optional=True)
    values, limits = so_far.values, so_far.limits
    if limit := _limit(at, key):
        if limit.operator == "In" and values is None:
            values = limit.values
        limits += (limit,)
    if values is not None:
        # Requirements that leave no value are refused or ignored: nothing is known then.
        values = tuple(v for v in values if all(meets(bound, v) for bound in limits)) or None
        limits = ()
    draft.labels[key] = Label(at, values, limits, optional and so_far.optional)


def _limit(at: Field, key: str) -> Requirement | None:
    """The requirement in a pod's operators; None if it allows any value, or cannot be read."""
    operator, values = at["operator"].raw, strings(at["values"])
    if values and operator in ("In", "NotIn"):
        return Requirement(at, key, operator, values)
    if values and operator in _BOUNDS and values[0].isdecimal() and len(values[0]) < 19:
        strict, shift = _BOUNDS[operator]
        return Requirement(at, key, strict, (str(int(values[0]) + shift),))
    return None


DECLARATIONS = (
    Declaration(
        "NodePool",
        ("karpenter.sh",),
        _node_pool,
        required=("spec.template.spec.nodeClassRef", "spec.template.spec.requirements"),
        taint_lists=("spec.template.spec.taints", "spec.template.spec.startupTaints"),
    ),
    Declaration(
        "Provisioner",
        ("karpenter.sh",),
        _provisioner,
        required=("spec.providerRef", "spec.provider", "spec.requirements"),
        taint_lists=("spec.taints", "spec.startupTaints"),
    ),
)
