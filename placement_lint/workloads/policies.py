"""Reads budgets, autoscalers, LimitRanges, quotas and PriorityClasses."""

from collections.abc import Callable

from placement_lint.model.document import Document, Field, is_literal
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.model.pod import Requirement
from placement_lint.model.policies import (
    Autoscaler,
    Bounds,
    Budget,
    LimitRange,
    Policies,
    Policy,
    PriorityClass,
    Quota,
    Share,
)
from placement_lint.scheduling.companions import batch_of
from placement_lint.scheduling.resources import Requests
from placement_lint.scheduling.validation import refusals
from placement_lint.scheduling.validation.layout import TEMPLATES
from placement_lint.workloads.constraints import label_selector
from placement_lint.workloads.containers import amounts
from placement_lint.workloads.kustomizations import Kustomizations
from placement_lint.workloads.whole import title_of

VALUES_KEYS = (
    *("persistence", "trategy", "eploymentUpdate", "useStatefulSet", "externalURL", "jobLoggers"),
    *("instances", "enablePDB", "podDisruptionBudget", "pdb", "replicaCount", "replicas"),
    *("autoscaling", "strategyType", "standalone", "enable_pod_disruption_budget"),
    *("disruptionBudget", "ha", "hpa", "keda", "statefulSet", "statefulset"),
)
"""The ends of the keys, or else the values, that `presets.toml` looks for."""

_OPERATED = (
    "Cluster",
    "postgresql",
    "OperatorConfiguration",
    "KnativeEventing",
    "KnativeServing",
    "IstioOperator",
)
_KEDA_MOST = 100
_VALIDATED: dict[str, BlockKind] = {
    "PodDisruptionBudget": "budget",
    "ResourceQuota": "quota",
    "LimitRange": "limitRange",
}


def is_policy(document: Document) -> bool:
    group, _ = _READERS.get(document.kind, (None, None))
    return group == document.group and bool(document.top["apiVersion"])


def bears_on_pods(document: Document) -> bool:
    """Whether it can draw a finding, so that its overlay is worth rendering."""
    if document.kind in _OPERATED:
        return bool(_presets([document]))
    return is_policy(document) and document.kind != "PriorityClass"


def _presets(documents: list[Document]) -> list[Policy]:
    if all(document.kind in TEMPLATES or is_policy(document) for document in documents):
        return []
    from placement_lint.workloads.presets import presets_in

    return list(presets_in(documents))


def governed_files(
    standing: list[Document], governing: list[Document], kustomizations: Kustomizations
) -> set[str]:
    """The unrendered files whose workloads an overlay puts under a policy from elsewhere."""
    with_workloads = {batch_of(d) for d in governing if d.kind in TEMPLATES}
    namespaces = {
        document.namespace
        for document in filter(is_policy, governing)
        if document.kind in ("LimitRange", "ResourceQuota")
        or batch_of(document) not in with_workloads
    } - {""}
    if not namespaces:
        return set()
    moved, patched = kustomizations.given_one_of(namespaces), kustomizations.given_patches
    return {
        d.path
        for d in standing
        if d.kind in TEMPLATES
        and (d.path in moved or (d.namespace in namespaces and d.path in patched))
    }


def policies_in(
    documents: list[Document], kustomizations: Kustomizations
) -> tuple[Policies, list[Block]]:
    """The sound ones, and the blocks in which the API server may refuse others."""
    by_namespace: dict[str, list[Policy]] = {}
    blocks = []
    for document in filter(is_policy, documents):
        if not document.origin and kustomizations.patching_with(document.path):
            continue
        if kind := _VALIDATED.get(document.kind):
            blocks.append(Block(document.top["spec"], kind, title_of(document)))
            if refusals(blocks[-1]):
                continue
        is_deployed = document.origin or not kustomizations.is_left_out(document.path)
        if is_deployed and (policy := _read(document)):
            namespace = "" if isinstance(policy, PriorityClass) else document.namespace or "default"
            by_namespace.setdefault(namespace, []).append(policy)
    for preset in _presets(documents):
        document = preset.at.document.outermost
        if document.origin or not kustomizations.is_left_out(document.path):
            by_namespace.setdefault(document.namespace or "default", []).append(preset)
    policies = Policies(
        {namespace: tuple(some) for namespace, some in by_namespace.items()},
        lambda d: d.is_partial if d.origin else d.path in kustomizations.given_patches,
    )
    return policies, blocks


def _read(document: Document) -> Policy | None:
    return _READERS[document.kind][1](document.top["spec"])


def _share(field: Field) -> Share | None:
    if field.integer is not None:
        return Share(field, field.integer)
    digits = (field.text or "").removesuffix("%").lstrip("0") or "0"
    is_percentage = field.text is not None and digits.isdecimal() and len(digits) <= 3
    return Share(field, int(digits), is_percentage=True) if is_percentage else None


def _budget(spec: Field) -> Budget:
    selector = label_selector(spec["selector"])
    unknown = not spec.literal
    if selector:
        selector = tuple(d for d in selector if d.at.literal and is_literal(d.key))
    elif not unknown and spec.document.top["apiVersion"].raw == "policy/v1beta1":
        selector = None  # There, an empty selector matches nothing.
    shares = _share(spec["minAvailable"]), _share(spec["maxUnavailable"])
    return Budget(spec, selector, *shares, unknown)


def _number(field: Field, default: int | None) -> int | None:
    number = field.integer if field else default
    return number if number is not None and number >= 0 else None


def _autoscaler(
    spec: Field, kind: str, least_at: Field, most_at: Field, *defaults: int
) -> Autoscaler:
    target = spec["scaleTargetRef"]
    least, most = _number(least_at, defaults[0]), _number(most_at, defaults[1])
    if least is not None and most is not None and (least > most or not most):
        least = most = None  # It is refused, or half of it is elsewhere.
    name = (target["kind"].raw or kind, target["name"].raw)
    return Autoscaler(spec, name, least, most, least_at, most_at)


def _horizontal(spec: Field) -> Autoscaler:
    return _autoscaler(spec, "", spec["minReplicas"], spec["maxReplicas"], 1, 0)


def _scaled_object(spec: Field) -> Autoscaler:
    least, most = spec["minReplicaCount"], spec["maxReplicaCount"]
    return _autoscaler(spec, "Deployment", least, most, 0, _KEDA_MOST)


def _first_given(*lists: Requests) -> Requests:
    return tuple({r.resource: r for given in reversed(lists) for r in given}.values())


def _bounds(item: Field) -> Bounds:
    """Mirrors `SetDefaults_LimitRangeItem`."""
    kind, least, most = item["type"].raw, amounts(item["min"]), amounts(item["max"])
    limits = _first_given(amounts(item["default"]), most) if kind == "Container" else ()
    requests = _first_given(amounts(item["defaultRequest"]), limits, least)
    ratios = amounts(item["maxLimitRequestRatio"])
    return Bounds(kind, least, most, limits, requests if kind == "Container" else (), ratios)


def _limit_range(spec: Field) -> LimitRange:
    items = (item for item in spec["limits"].items() if item["type"].raw in ("Container", "Pod"))
    return LimitRange(spec, tuple(_bounds(i) for i in items if i.literal), not spec.literal)


def _quota(spec: Field) -> Quota:
    scopes = [Requirement(item, item.raw, "Exists") for item in spec["scopes"].items()]
    scopes += (
        Requirement(item, item["scopeName"].raw, item["operator"].raw, item["values"].strings)
        for item in spec.at("scopeSelector.matchExpressions").items()
    )
    known = spec["scopes"].literal and spec["scopeSelector"].literal
    return Quota(spec, amounts(spec["hard"]), tuple(scopes), not known)


def _priority_class(spec: Field) -> PriorityClass:
    top = spec.document.top
    return PriorityClass(top["value"], top["value"].integer)


_READERS: dict[str, tuple[str, Callable[[Field], Policy | None]]] = {
    "PodDisruptionBudget": ("policy", _budget),
    "HorizontalPodAutoscaler": ("autoscaling", _horizontal),
    "ScaledObject": ("keda.sh", _scaled_object),
    "LimitRange": ("", _limit_range),
    "ResourceQuota": ("", _quota),
    "PriorityClass": ("scheduling.k8s.io", _priority_class),
}
KINDS = (*_READERS, *_OPERATED)
