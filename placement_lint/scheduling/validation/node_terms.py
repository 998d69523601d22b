"""Mirrors `validateNodeAffinity` and `ValidateNodeSelector`."""

from placement_lint.model.document import Field
from placement_lint.scheduling.labels import as_integer
from placement_lint.scheduling.validation import names
from placement_lint.scheduling.validation.field_checks import Review
from placement_lint.scheduling.versions import AFFINITY_VALUES_CHECKED

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")


def node_affinity(review: Review, affinity: Field) -> None:
    if not review.struct(affinity, (REQUIRED, PREFERRED)):
        return
    _selector(review, affinity[REQUIRED])
    for item in review.items(affinity[PREFERRED]) or ():
        if review.struct(item, ("weight", "preference")):
            review.weight(item["weight"])
            _term(review, item["preference"], required=False)


def volume_affinity(review: Review, affinity: Field) -> None:
    if review.struct(affinity, ("required",)):
        if not any(affinity.children()):
            remedy = "Give required.nodeSelectorTerms, or remove nodeAffinity."
            review.refuse(affinity, "nodeAffinity holds no terms", remedy)
        _selector(review, affinity["required"])


def _selector(review: Review, selector: Field) -> None:
    if not review.struct(selector, ("nodeSelectorTerms",)):
        return
    terms = review.items(selector["nodeSelectorTerms"])
    if terms == []:
        review.missing(selector["nodeSelectorTerms"], "Give a term, or remove the requirement.")
    for term in terms or ():
        _term(review, term, required=True)


def _term(review: Review, term: Field, required: bool) -> None:
    if not review.struct(term, ("matchExpressions", "matchFields")):
        return
    for expression in review.items(term["matchExpressions"]) or ():
        operator, values = review.expression(expression, _OPERATORS)
        for value in values:
            if required and review.version >= AFFINITY_VALUES_CHECKED:
                review.value(value)
            elif (text := review.string(value)) is not None and not required:
                _preferred_value(review, value, text, operator)
    for expression in review.items(term["matchFields"]) or ():
        _name_expression(review, expression)


def _preferred_value(review: Review, at: Field, text: str, operator: str | None) -> None:
    """The API server lets these through, and the scheduler then fails to score any node."""
    fault = names.value_fault(text)
    if not fault and operator in ("Gt", "Lt") and as_integer(text) is None:
        fault = f"{operator} needs a whole number"
    if fault:
        review.refuse(
            at,
            f"the scheduler cannot parse the preferred value {text!r}: {fault}",
            "Correct the value, or remove the preference.",
            outcome="pods stay Pending with SchedulerError",
        )


def _name_expression(review: Review, expression: Field) -> None:
    operator, values = review.expression(expression, ("In", "NotIn"))
    if expression["key"].text not in (None, "", "metadata.name"):
        remedy = "Write metadata.name, or use matchExpressions for a label."
        review.refuse(expression["key"], "matchFields takes only the key metadata.name", remedy)
    if operator and len(values) > 1:
        remedy = "Write one term for each node."
        review.refuse(expression["values"], "matchFields takes exactly one value", remedy)
    for value in values:
        review.name(value, "node name", names.subdomain_fault, required=True)
