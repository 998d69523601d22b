"""Mirrors `ValidateTolerations` and `validateNodeTaints`."""

import re

from placement_lint.model.document import Field
from placement_lint.model.edit import Fix, Remove
from placement_lint.model.pod import EFFECTS, NO_EXECUTE
from placement_lint.model.prose import near_spelling
from placement_lint.scheduling.validation.field_checks import Refusal, Review
from placement_lint.scheduling.versions import TOLERATION_COMPARISONS

TOLERATION_KEYS = ("key", "operator", "value", "effect", "tolerationSeconds")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[-+]\d\d:\d\d)")


def tolerations(review: Review, field: Field) -> None:
    seen = set()
    for item in review.items(field) or ():
        toleration(review, item)
        # A pod may repeat a toleration; a RuntimeClass may not.
        if field.document.kind == "RuntimeClass" and item.literal:
            identity = tuple(item[key].raw for key in ("key", "operator", "value", "effect"))
            if identity in seen:
                review.refuse(item, "a RuntimeClass may not repeat a toleration", "Remove it.")
            seen.add(identity)


def toleration(review: Review, item: Field) -> None:
    if not review.struct(item, TOLERATION_KEYS):
        return
    key = review.key(item["key"], required=False)
    operator = _operator(review, item["operator"])
    review.choice(item["effect"], EFFECTS)
    written = item.entries()
    if key == "" and operator not in (None, "Exists") and not near_spelling("key", written):
        # Charts ship a toleration with every field blank, as a placeholder.
        if review.strict or any(entry.raw for entry in written.values()):
            remedy = "Name the taint's key, or write operator: Exists to tolerate every taint."
            review.refuse(item, "a toleration with no key needs operator: Exists", remedy)
    elif operator != "Exists":
        review.value(item["value"])
    elif item["value"].raw and not item["value"].unknown:
        remedy = "Remove the value to tolerate any, or write operator: Equal."
        review.refuse(item["value"], "operator: Exists takes no value", remedy)
    else:
        review.string(item["value"])
    review.integer(item["tolerationSeconds"], bits=64)
    if refusal := timer_refusal(item):
        review.refusals.append(refusal)


def timer_refusal(item: Field) -> Refusal | None:
    """A toleration's timer on any effect but NoExecute, the empty one included."""
    timer, effect = item["tolerationSeconds"], item["effect"]
    if (
        timer.integer is None
        or effect.text == NO_EXECUTE
        or (effect and effect.text not in (*EFFECTS, ""))
    ):
        return None
    reason = f"tolerationSeconds needs effect: NoExecute, not {effect.raw or 'an empty effect'}"
    remedy = "Remove tolerationSeconds, or write effect: NoExecute. Only that effect evicts."
    return Refusal(timer, reason, remedy, Fix((Remove(timer),)))


def _operator(review: Review, field: Field) -> str | None:
    if field.text in ("Gt", "Lt") and review.version >= TOLERATION_COMPARISONS:
        review.refuse(
            field,
            f"operator: {field.text} needs the feature gate TaintTolerationComparisonOperators",
            "Turn the gate on, or write Equal or Exists.",
            outcome="a cluster with default settings refuses it",
        )
        return field.text
    return review.choice(field, ("Equal", "Exists"))


def _time(review: Review, field: Field) -> None:
    text = review.string(field)
    if field and text is not None and not _TIME.fullmatch(text):
        remedy = "Remove it, or write it as 2025-01-31T12:00:00Z."
        review.refuse(field, f"{field.name} is not an RFC 3339 time", remedy)


def taints(review: Review, field: Field) -> None:
    seen = set()
    for item in review.items(field) or ():
        # Cluster API's taints also have `propagation`, but only a Node is held to every key.
        if review.struct(item, ("key", "value", "effect", "timeAdded")):
            key = review.key(item["key"])
            review.value(item["value"])
            _time(review, item["timeAdded"])
            effect = review.choice(item["effect"], EFFECTS, required=True)
            if key and effect and (key, effect) in seen:
                reason = f"{key} is tainted {effect} twice"
                review.refuse(item, reason, "Keep one taint for each key and effect.")
            seen.add((key, effect))
