"""Mirrors the TaintToleration plugin."""

from collections.abc import Iterator

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool, Taint
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates.fargate import opening, serves
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.tolerance import first_tolerating, may_tolerate
from placement_lint.scheduling.versions import EVENT_HIDES_TAINTS


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    def event(taint: Taint) -> str:
        if state.version >= EVENT_HIDES_TAINTS:
            return "node(s) had untolerated taint(s)"
        return f"node(s) had untolerated taint {{{taint.key}: {taint.value}}}"

    def reasons(pool: Pool) -> Iterator[Reason]:
        for taint in () if serves(pool, pod) else pool.taints:
            if not taint.repels or first_tolerating(pod.tolerations, taint):
                continue
            if may_tolerate(pod, taint):
                yield Reason(f"whether its taint {taint} is tolerated is not known")
                continue
            source = f", added by {taint.added_by}," if taint.added_by else ""
            text = f"its taint {taint}{source} is not tolerated"
            change = f"tolerate {taint}" if pool.serves is None else opening(pool, pod)
            yield Reason(text, event(taint), change, offered=taint.at, taint=taint)
        if pool.unknown_taints and not any(not t.key and not t.effect for t in pod.tolerations):
            yield Reason("its taints are not all known")

    return reasons


GATE = Gate(
    "taints",
    lambda pod: (pod.tolerations, pod.unknown_tolerations),
    _prepare,
    personal=lambda state: state.has_fargate,
)
