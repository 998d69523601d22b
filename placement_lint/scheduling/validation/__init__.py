"""What the API server refuses in placement fields. Mirrors `pkg/apis/core/validation`."""

from collections.abc import Callable

from placement_lint.model.document import Field
from placement_lint.model.inputs import Block, BlockKind
from placement_lint.scheduling.validation import node_terms, pod_terms, policies, taints
from placement_lint.scheduling.validation.layout import AFFINITIES
from placement_lint.scheduling.validation.review import Refusal, Review


def _affinity(review: Review, affinity: Field) -> None:
    if review.struct(affinity, AFFINITIES):
        for kind in AFFINITIES:
            _CHECKS[kind](review, affinity[kind])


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
    review = Review(block)
    _CHECKS[block.kind](review, block.at)
    return review.refusals
