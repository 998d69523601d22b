"""What the API server refuses in placement fields. Mirrors `pkg/apis/core/validation`."""

from collections.abc import Callable
from dataclasses import replace

from placement_lint.model.document import Field
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.scheduling.validation import node_terms, pod_terms, policies, taints
from placement_lint.scheduling.validation.field_checks import IF_PASSED_ON, Refusal, Review, unsafe
from placement_lint.scheduling.validation.layout import AFFINITIES
from placement_lint.scheduling.validation.node_terms import PREFERRED, REQUIRED


def _affinity(review: Review, affinity: Field) -> None:
    if review.struct(affinity, AFFINITIES):
        for kind in AFFINITIES:
            _CHECKS[kind](review, affinity[kind])
        terms = [affinity[name] for name in (REQUIRED, PREFERRED) if affinity[name].data]
        for at in () if review.strict else terms[:1]:
            remedy = "Put it under nodeAffinity, podAffinity or podAntiAffinity."
            review.refuse(at, f"{at.name} is not a field of affinity", remedy, None, IF_PASSED_ON)


_CHECKS: dict[BlockKind, Callable[[Review, Field], None]] = {
    "tolerations": taints.tolerations,
    "toleration": taints.toleration,
    "taints": taints.taints,
    "nodeSelector": Review.labels,
    "affinity": _affinity,
    "nodeAffinity": node_terms.node_affinity,
    "podAffinity": pod_terms.pod_affinity,
    "podAntiAffinity": pod_terms.pod_affinity,
    "topologySpreadConstraints": pod_terms.spreads,
    "volumeAffinity": node_terms.volume_affinity,
    "budget": policies.budget,
    "quota": policies.quota,
    "limitRange": policies.limit_range,
}


def refusals(block: Block) -> list[Refusal]:
    """Every fault in the block. Values that are not literal are given the benefit of the doubt."""
    found = _reviewed(block)
    if block.strict or not (block.in_pod_spec or block.kind in ("affinity", *AFFINITIES)):
        return found
    said = {refusal.at.route for refusal in found}
    return found + [
        replace(refusal, outcome=refusal.outcome or IF_PASSED_ON, fix=unsafe(refusal.fix))
        for refusal in _reviewed(replace(block, strict=True))
        if refusal.at.route not in said and (block.in_pod_spec or _is_below_a_long_name(refusal.at))
    ]


def _reviewed(block: Block) -> list[Refusal]:
    review = Review(block)
    _CHECKS[block.kind](review, block.at)
    return review.refusals


def _is_below_a_long_name(at: Field) -> bool:
    """Below Kubernetes' long names the shape is its own too, but for a blank placeholder."""
    named = (field for field in at.ancestors() if field.name in (REQUIRED, PREFERRED))
    return any(part.raw for field in named for part in field.walk())
