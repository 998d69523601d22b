"""Provisional: what a rule asks of Kubernetes, beyond what a `Placement` answers itself."""

from placement_lint.model.document import is_literal
from placement_lint.model.finding import Problem
from placement_lint.model.inputs import Block
from placement_lint.model.pod import PodTerm, Selector
from placement_lint.model.pool import Pool
from placement_lint.scheduling import peers, validation
from placement_lint.scheduling.admission import cancels_default, class_of
from placement_lint.scheduling.attachment import attached_mounts, is_attached
from placement_lint.scheduling.companions import batch_of
from placement_lint.scheduling.eviction import drain
from placement_lint.scheduling.gates.node_affinity import mismatches
from placement_lint.scheduling.gke_admission import (
    AUTOPILOT_KEYS,
    lacks_critical_quota,
    refused_by_autopilot,
)
from placement_lint.scheduling.label_uses import label_uses
from placement_lint.scheduling.labels import Verdict, contradiction, meets, selects, singles_out
from placement_lint.scheduling.one_node import alone_on_one_node
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.replicas import shortfall, surge_shortfall
from placement_lint.scheduling.resources import is_extended
from placement_lint.scheduling.room import overcommitments, tenants
from placement_lint.scheduling.tolerance import covers, first_tolerating, tolerates
from placement_lint.scheduling.validation.custom_resources import (
    misplaced_in_prow_job,
    misplaced_in_resource,
    misplaced_in_values,
)
from placement_lint.scheduling.validation.layout import misplaced, misplaced_in_pod
from placement_lint.scheduling.validation.taints import timer_refusal


def refused(block: Block) -> list[Problem]:
    """What the API server would refuse in a placement field."""
    return [refusal.problem(block) for refusal in validation.refusals(block)]


def refused_timers(block: Block) -> list[Problem]:
    """Only the timers that it would refuse, for standing on an effect other than NoExecute."""
    items = {"tolerations": block.at.items(), "toleration": [block.at]}.get(block.kind, ())
    return [refusal.problem(block) for refusal in map(timer_refusal, items) if refusal]


def has_labels(pool: Pool, selector: Selector) -> bool:
    """Whether the pool surely has nodes that the selector selects."""
    return not mismatches(selector, (), pool)


def may_look_in(placement: Placement, term: PodTerm, namespace: str) -> bool:
    """Whether a term of the pod's affinity may mean the pods of that namespace."""
    return peers.looks_in(term, placement.pod, namespace, placement.state) is not Verdict.CLOSED
