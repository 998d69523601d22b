"""Mirrors `validatePodAffinityTerm` and `validateTopologySpreadConstraints`."""

from placement_lint.model.document import Field
from placement_lint.scheduling.validation import names
from placement_lint.scheduling.validation.field_checks import Review
from placement_lint.scheduling.validation.node_terms import PREFERRED, REQUIRED

PODS_REFUSED = "its pods are refused"
_TERM_KEYS = (
    "labelSelector",
    "topologyKey",
    "namespaces",
    "namespaceSelector",
    "matchLabelKeys",
    "mismatchLabelKeys",
)
_SPREAD_KEYS = (
    "maxSkew",
    "topologyKey",
    "whenUnsatisfiable",
    "labelSelector",
    "minDomains",
    "nodeAffinityPolicy",
    "nodeTaintsPolicy",
    "matchLabelKeys",
)


def pod_affinity(review: Review, affinity: Field) -> None:
    if not review.struct(affinity, (REQUIRED, PREFERRED)):
        return
    for term in review.items(affinity[REQUIRED]) or ():
        _term(review, term)
    for item in review.items(affinity[PREFERRED]) or ():
        if review.struct(item, ("weight", "podAffinityTerm")):
            review.weight(item["weight"])
            if not item["podAffinityTerm"]:
                review.missing(item["podAffinityTerm"], "Put the term under podAffinityTerm.")
            _term(review, item["podAffinityTerm"])


def _term(review: Review, term: Field) -> None:
    if not review.struct(term, _TERM_KEYS):
        return
    review.key(term["topologyKey"])
    label_selector(review, term["labelSelector"])
    label_selector(review, term["namespaceSelector"])
    for namespace in review.items(term["namespaces"]) or ():
        review.name(namespace, "namespace", names.namespace_fault, required=True)
    matching = _match_label_keys(review, term)
    for key in _label_keys(review, term, "mismatchLabelKeys").keys() & matching.keys():
        reason = f"{key} is in both matchLabelKeys and mismatchLabelKeys"
        review.refuse(matching[key], reason, "Keep it in one of them.")


def spreads(review: Review, field: Field) -> None:
    seen = set()
    for spread in review.items(field) or ():
        if not review.struct(spread, _SPREAD_KEYS):
            continue
        # Unlike a pod affinity's, a spread's topologyKey need only be non-empty.
        key = review.name(spread["topologyKey"], "key", lambda _: None, required=True)
        actions = ("DoNotSchedule", "ScheduleAnyway")
        action = review.choice(spread["whenUnsatisfiable"], actions, required=True)
        if key and action and (key, action) in seen:
            reason = f"there are two {action} constraints on {key}"
            review.refuse(spread, reason, "Keep one for each topologyKey and whenUnsatisfiable.")
        seen.add((key, action))
        _counts(review, spread, action)
        for policy in (spread["nodeAffinityPolicy"], spread["nodeTaintsPolicy"]):
            review.choice(policy, ("Honor", "Ignore"), required=bool(policy))
        label_selector(review, spread["labelSelector"])
        _match_label_keys(review, spread)


def _counts(review: Review, spread: Field, action: str | None) -> None:
    if not spread["maxSkew"]:
        review.missing(spread["maxSkew"], "Write maxSkew: 1, or more.")
    for field in (spread["maxSkew"], spread["minDomains"]):
        number = review.integer(field)
        if field and number is not None and number < 1:
            review.refuse(field, f"{field.name} must be at least 1", "Write 1 or more.")
    if spread["minDomains"].raw and action == "ScheduleAnyway":
        remedy = "Remove minDomains, or write whenUnsatisfiable: DoNotSchedule."
        review.refuse(spread["minDomains"], "minDomains needs DoNotSchedule", remedy)


def label_selector(review: Review, selector: Field) -> None:
    if not review.struct(selector, ("matchLabels", "matchExpressions")):
        return
    review.labels(selector["matchLabels"])
    for expression in review.items(selector["matchExpressions"]) or ():
        _, values = review.expression(expression, ("In", "NotIn", "Exists", "DoesNotExist"))
        for value in values:
            review.value(value)


def _label_keys(review: Review, term: Field, name: str) -> dict[str, Field]:
    items = review.items(term[name]) or []
    if items and not term["labelSelector"] and review.strict:
        review.refuse(term[name], f"{name} needs a labelSelector", "Add one; {} will do.")
    return {key: item for item in items if (key := review.key(item))}


def _match_label_keys(review: Review, term: Field) -> dict[str, Field]:
    """The server adds each key that the pod carries to the selector, then refuses a repeat."""
    keys = _label_keys(review, term, "matchLabelKeys")
    selector = term["labelSelector"]
    selected = [*selector["matchLabels"].entries()]
    selected += (expression["key"].raw for expression in selector["matchExpressions"].items())
    template = next((field for field in term.ancestors() if field["spec"].is_mapping), term)
    for key, item in keys.items():
        carried = bool(template["metadata"]["labels"][key]) and not template["metadata"]["uid"]
        written, added = selected.count(key), carried * term["matchLabelKeys"].strings.count(key)
        if review.strict and written + added > 1:
            # Nothing is added to a template, which passes until a pod is made from it.
            at_once = written > 1 or term.document.kind == "Pod"
            review.refuse(
                item,
                f"{key} is in both matchLabelKeys and the labelSelector"
                if written
                else f"{key} is in matchLabelKeys twice",
                "Name it only once.",
                outcome="" if at_once else PODS_REFUSED,
            )
    return keys
