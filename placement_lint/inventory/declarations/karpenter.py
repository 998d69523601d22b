"""Karpenter's `NodePool` and the older `Provisioner`, with their node classes."""

from collections.abc import Iterator

from placement_lint.inventory import taints
from placement_lint.inventory.declarations.declaration import Declaration, Neighbours
from placement_lint.inventory.declarations.fields import review
from placement_lint.inventory.draft import Draft, draft_of
from placement_lint.inventory.platforms import karpenter
from placement_lint.inventory.reading import count, each, first, said, strings
from placement_lint.model.document import Field
from placement_lint.model.pod import Request, Requirement
from placement_lint.model.pool import EVERY_LABEL, OS, Pool
from placement_lint.model.quantity import parse_milli

_BOUNDS = {"Gt": ("Gt", 0), "Gte": ("Gt", -1), "Lt": ("Lt", 0), "Lte": ("Lt", 1)}
_NODE_CLASSES = [(kind, p) for p in karpenter.PROVIDERS for kind in p.node_classes]


def _node_pool(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    template = top.at("spec.template")
    draft = draft_of(top, "NodePool")
    provider = _begin(draft, template["spec"], "nodeClassRef", neighbours)
    draft.resize(top.at("spec.replicas"), top.at("spec.replicas"))
    _add_limits(draft, top.at("spec.limits"))
    draft.configure_kubelet(template.at("spec.kubelet"))
    review(draft, "NodePool", top)
    yield _pool(draft, provider, template.at("metadata.labels"), template["spec"])


def _provisioner(top: Field, neighbours: Neighbours) -> Iterator[Pool]:
    draft = draft_of(top, "Provisioner")
    provider = _begin(draft, top["spec"], "providerRef", neighbours)
    _add_limits(draft, top.at("spec.limits.resources"))
    draft.configure_kubelet(top.at("spec.kubeletConfiguration"))
    review(draft, "Provisioner", top)
    yield _pool(draft, provider, top.at("spec.labels"), top["spec"])


def _begin(
    draft: Draft, spec: Field, reference: str, neighbours: Neighbours
) -> karpenter.Provider | None:
    """Before v1, a pool need give no more than the name of its node class."""
    ref = spec[reference]
    name, kind = ref["name"].raw, ref["kind"].raw
    kind = kind or next((k for k, _ in _NODE_CLASSES if neighbours.nearest(k, name, spec)), "")
    group = ref["group"].text or ref["apiVersion"].raw.rpartition("/")[0]
    provider = karpenter.provider_of(group, kind, (k.raw for k in each(spec, "requirements.*.key")))
    is_old = reference == "providerRef"
    karpenter.begin(draft, provider, karpenter.PROVISIONER if is_old else karpenter.NODE_POOL)
    if not ref["name"].unknown and (node_class := neighbours.only(kind, name, spec)):
        _add_node_class(draft, node_class, provider)
    return provider


def _add_node_class(draft: Draft, top: Field, provider: karpenter.Provider | None) -> None:
    spec = top["spec"]
    if provider is karpenter.AWS:
        image = first(spec["amiFamily"], *each(spec, "amiSelectorTerms.*.alias"))
        if image:
            draft.label_os(image)
        is_linux = draft.labels[OS].value == "linux"
        draft.kubelet = draft.kubelet._replace(pods_by_addresses=is_linux)
        review(draft, "EC2NodeClass", top)
    elif top.document.kind == "AKSNodeClass":
        review(draft, "AKSNodeClass", top)
    draft.configure_kubelet(spec["kubelet"])
    draft.limit_pods(spec["maxPods"])


def _add_limits(draft: Draft, limits: Field) -> None:
    for resource, at in limits.entries().items():
        if resource == "nodes" and (most := count(at)) is not None:
            if draft.max_size is None or most < draft.max_size:
                draft.min_size, draft.max_size, draft.size_at = min(draft.min_size, most), most, at
        elif (milli := parse_milli(at.data)) is not None:
            draft.limits += (Request(at, resource, milli),)


def _pool(draft: Draft, provider: karpenter.Provider | None, labels: Field, spec: Field) -> Pool:
    requirements = spec["requirements"]
    draft.add_labels(labels, set_by="Karpenter")
    if said(requirements) and not requirements.is_list:
        draft.open_labels.append(EVERY_LABEL)
    for item in requirements.items():
        if item["key"].text:
            karpenter.require(draft, _requirement(item))
        else:
            draft.open_labels.append(EVERY_LABEL)
    draft.add_taints(taints.from_objects(spec["taints"]))
    draft.startup_taints = tuple(filter(None, taints.from_objects(spec["startupTaints"])))
    return karpenter.finish(draft, provider, requirements)


def _requirement(at: Field) -> Requirement:
    """In a pod's operators. It has no values where they cannot be read, and then allows any."""
    key, operator, values = at["key"].raw, at["operator"].raw, strings(at["values"]) or ()
    if operator in ("In", "NotIn"):
        return Requirement(at, key, operator, values)
    if values and operator in _BOUNDS and values[0].isdecimal() and len(values[0]) < 19:
        strict, shift = _BOUNDS[operator]
        return Requirement(at, key, strict, (str(int(values[0]) + shift),))
    if at["operator"].unknown:
        return Requirement(at, key, "NotIn")
    return Requirement(at, key, operator if operator == "DoesNotExist" else "Exists")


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
    *(Declaration(kind, (provider.group,)) for kind, provider in _NODE_CLASSES),
)
