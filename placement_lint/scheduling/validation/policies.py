"""Mirrors the validation of PodDisruptionBudgets, ResourceQuotas and LimitRanges."""

import re
from itertools import combinations

from placement_lint.model.document import Field, is_literal
from placement_lint.model.edit import Fix, Put
from placement_lint.model.prose import near_spelling, quoted
from placement_lint.model.quantity import parse_milli
from placement_lint.scheduling.validation.field_checks import Review
from placement_lint.scheduling.validation.pod_terms import label_selector

_BUDGET_KEYS = ("minAvailable", "maxUnavailable", "selector", "unhealthyPodEvictionPolicy")
_CONTAINER_RESOURCES = ("cpu", "memory", "ephemeral-storage")
_COMPUTE = ("cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory")
_COUNTS = (
    *("pods", "services", "services.nodeports", "services.loadbalancers", "resourcequotas"),
    *("replicationcontrollers", "secrets", "configmaps", "persistentvolumeclaims"),
)
_QUOTA_RESOURCES = (
    *_COMPUTE,
    *_COUNTS,
    *("ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage"),
    *("storage", "requests.storage"),
)
_HUGE_PAGES = ("hugepages-", "requests.hugepages-")
_SCOPES = {
    "Terminating": ("pods", *_COMPUTE),
    "NotTerminating": ("pods", *_COMPUTE),
    "BestEffort": ("pods",),
    "NotBestEffort": ("pods", *_COMPUTE),
    "PriorityClass": ("pods", *_COMPUTE),
    "CrossNamespacePodAffinity": ("pods", *_COMPUTE),
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}
"""Each scope of a quota, and the standard resources that it can count."""
_RISING = ("min", "defaultRequest", "default", "max")
_RATIO = "maxLimitRequestRatio"


def budget(review: Review, spec: Field) -> None:
    if not review.struct(spec, _BUDGET_KEYS):
        return
    if spec["minAvailable"].raw and spec["maxUnavailable"].raw:
        reason = "minAvailable and maxUnavailable cannot both be set"
        review.refuse(spec["maxUnavailable"], reason, "Keep one of them.")
    _share(review, spec["minAvailable"])
    _share(review, spec["maxUnavailable"])
    label_selector(review, spec["selector"])
    policy = spec["unhealthyPodEvictionPolicy"]
    review.choice(policy, ("IfHealthyBudget", "AlwaysAllow"), required=bool(policy))


def _share(review: Review, field: Field) -> None:
    """Mirrors `ValidatePositiveIntOrPercent` and `IsNotMoreThan100Percent`."""
    remedy = "Write a whole number, or a percentage from 0% to 100%."
    if field.text is None:
        if (review.integer(field) or 0) < 0:
            review.refuse(field, f"{field.name} cannot be negative", remedy)
    elif re.fullmatch("[0-9]{1,9}", field.text):
        number = int(field.text)
        reason = f"{field.name} is the string {quoted(field.text)}, which is no percentage"
        review.refuse(field, reason, f"Remove the quotes: {number}.", Fix((Put(field, number),)))
    elif not re.fullmatch("0*(100|[0-9]{1,2})%", field.text):
        review.refuse(field, f"{field.name} cannot be {quoted(field.text)}", remedy)


def _quantities(review: Review, field: Field, names: tuple[str, ...]) -> dict[str, int]:
    """The sound entries of a resource list. A name with a prefix is anyone's to choose."""
    review.struct(field, field.entries())
    sound = {}
    for name, entry in field.entries().items():
        milli = parse_milli(entry.data) if entry else 0
        if not is_literal(name) or entry.unknown:
            continue
        if name not in names and "/" not in name and not name.startswith(_HUGE_PAGES):
            near = near_spelling(name, names, 0.7)
            remedy = (
                f"Did you mean {near}?" if near else "Give it its prefix, as in count/jobs.batch."
            )
            review.refuse(entry, f"{quoted(name)} is not a resource here", remedy)
        elif milli is None:
            remedy = "Write a number that is not negative, with a unit such as m, Mi or Gi."
            review.refuse(entry, f"{quoted(entry.raw)} is not a quantity of {name}", remedy)
        else:
            sound[name] = milli
    return sound


def quota(review: Review, spec: Field) -> None:
    if not review.struct(spec, ("hard", "scopes", "scopeSelector")):
        return
    hard = _quantities(review, spec["hard"], _QUOTA_RESOURCES)
    for name in (name for name in _COUNTS if hard.get(name, 0) % 1000):
        review.refuse(spec["hard"][name], f"{name} must be a whole number", "Round it.")
    _scopes(review, review.items(spec["scopes"]) or [], hard)
    if review.struct(spec["scopeSelector"], ("matchExpressions",)):
        items = review.items(spec.at("scopeSelector.matchExpressions")) or []
        sound = [item for item in items if _scope_expression(review, item)]
        _scopes(review, [item["scopeName"] for item in sound], hard)


def _scope_expression(review: Review, item: Field) -> bool:
    if not review.struct(item, ("scopeName", "operator", "values")):
        return False
    has_values = item["scopeName"].text in (None, "PriorityClass", "VolumeAttributesClass")
    operators = ("In", "NotIn", "Exists", "DoesNotExist") if has_values else ("Exists",)
    operator = review.choice(item["operator"], operators, required=True)
    values = review.items(item["values"])
    if operator in ("In", "NotIn") and values == []:
        review.missing(item["values"], f"List the values for {operator}.")
    elif operator in ("Exists", "DoesNotExist") and values:
        review.refuse(item["values"], f"{operator} takes no values", "Remove them.")
    return True


def _scopes(review: Review, fields: list[Field], hard: dict[str, int]) -> None:
    named = {name: at for at in fields if (name := review.choice(at, _SCOPES, required=True))}
    for name, at in named.items():
        standard = (r for r in hard if r != "storage" and (r in _QUOTA_RESOURCES or "/" not in r))
        if beyond := [resource for resource in standard if resource not in _SCOPES[name]]:
            reason = f"the scope {name} cannot count {beyond[0]}"
            review.refuse(at, reason, f"Move {beyond[0]} to a quota without that scope.")
        elif f"Not{name}" in named:
            review.refuse(at, f"the scopes {name} and Not{name} conflict", "Keep one of them.")


def limit_range(review: Review, spec: Field) -> None:
    if not review.struct(spec, ("limits",)):
        return
    seen = set()
    for item in review.items(spec["limits"]) or ():
        if not review.struct(item, ("type", *_RISING, _RATIO)) or "/" in item["type"].raw:
            continue
        kind = review.choice(item["type"], ("Container", "Pod", "PersistentVolumeClaim"), True)
        if kind in seen:
            review.refuse(item["type"], f"there are two items of type {kind}", "Merge them.")
        elif kind:
            seen.add(kind)
            _bounds(review, item, kind)


def _bounds(review: Review, item: Field, kind: str) -> None:
    names = _QUOTA_RESOURCES if kind == "PersistentVolumeClaim" else _CONTAINER_RESOURCES
    lists = {key: _quantities(review, item[key], names) for key in (*_RISING, _RATIO)}
    for key in ("default", "defaultRequest"):
        if kind == "Pod" and item[key].entries():
            review.refuse(item[key], f"type Pod takes no {key}", "Move it to type Container.")
            return
    if kind == "PersistentVolumeClaim" and not (item.at("min.storage") or item.at("max.storage")):
        review.refuse(item["type"], f"type {kind} needs a bound", "Give min or max a storage.")
    for resource in sorted({name for amounts in lists.values() for name in amounts}):
        given = {key: amounts[resource] for key, amounts in lists.items() if resource in amounts}
        ratio = given.pop(_RATIO, None)
        if falling := [(a, b) for a, b in combinations(given, 2) if given[a] > given[b]]:
            lower, upper = falling[0]
            reason = f"the {lower} of {resource} is above its {upper}"
            review.refuse(item[lower][resource], reason, f"Lower it, or raise the {upper}.")
        elif ratio is not None and ratio < 1000:
            review.refuse(item[_RATIO][resource], f"{_RATIO} is below 1", "Write 1 or more.")
        elif ratio and "max" in given and ratio * given.get("min", 0) > 1000 * given["max"]:
            reason = f"the {_RATIO} of {resource} is above its max divided by its min"
            review.refuse(item[_RATIO][resource], reason, "Lower it, or widen min and max.")
