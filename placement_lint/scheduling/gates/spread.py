"""Mirrors the PodTopologySpread plugin. `ScheduleAnyway` never blocks."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from placement_lint.model.pod import Pod, Spread
from placement_lint.model.pool import Pool
from placement_lint.model.prose import counted
from placement_lint.scheduling.cluster_state import ClusterState, domain_of
from placement_lint.scheduling.gates import node_affinity, taints
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason, verdict_of
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.peers import spread_counts

_EVENT = "node(s) didn't match pod topology spread constraints"


def counting(pod: Pod, spread: Spread, state: ClusterState) -> Callable[[Pool], Verdict]:
    """Tells whether a node's domain counts towards the skew.

    By default one that the pod's selector excludes does not, but one that a taint closes does.
    """
    filters = [node_affinity.GATE.prepare(pod, state)] if spread.honors_affinity else []
    filters += [taints.GATE.prepare(pod, state)] if spread.honors_taints else []
    keys = [other.topology_key for other in pod.spreads if other.required]

    def counts(pool: Pool) -> Verdict:
        labelled = (_has_label(pool, key) for key in keys)
        return max(*labelled, Verdict.OPEN, *(verdict_of(reasons(pool)) for reasons in filters))

    return counts


def _has_label(pool: Pool, key: str) -> Verdict:
    label = pool.label(key)
    if label is None:
        return Verdict.CLOSED
    return Verdict.UNKNOWN if label.optional and domain_of(pool, key) is None else Verdict.OPEN


def population(pod: Pod, spread: Spread, state: ClusterState) -> Counter[str]:
    """The running pods that the spread counts, by domain."""
    counts = counting(pod, spread, state)
    return Counter(
        domain
        for node, other in state.running()
        if spread_counts(spread, pod, other)
        and (domain := domain_of(node, spread.topology_key)) is not None
        and counts(node) is not Verdict.CLOSED
    )


def _floor(pod: Pod, spread: Spread, state: ClusterState, pods: Counter[str]) -> tuple[int, str]:
    """The global minimum, and a clause that says what sets it."""
    counts = counting(pod, spread, state)
    nodes = (node for node in state.nodes.values() if counts(node) is not Verdict.CLOSED)
    domains = {
        domain for node in nodes if (domain := domain_of(node, spread.topology_key)) is not None
    }
    if len(domains) < spread.min_domains:
        return 0, f"there are fewer domains than minDomains {spread.min_domains}"
    fewest, emptiest = min((pods[domain], domain) for domain in domains)
    return fewest, f"the domain {emptiest} holds {counted(fewest, 'such pod')}"


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    spreads = [(s, population(pod, s, state)) for s in pod.spreads if s.required]
    floors = [_floor(pod, spread, state, pods) if pods else (0, "") for spread, pods in spreads]

    def reasons(pool: Pool) -> Iterator[Reason]:
        for (spread, pods), (floor, why) in zip(spreads, floors, strict=True):
            key = spread.topology_key
            domain = domain_of(pool, key)
            change = f"write whenUnsatisfiable: ScheduleAnyway in the spread over {key}"
            if (labelled := _has_label(pool, key)) is Verdict.CLOSED:
                text = f"it has no label {key}, which the spread needs"
                yield Reason(text, f"{_EVENT} (missing required label)", change, spread.at)
            elif labelled is Verdict.UNKNOWN or (domain is None and pods):
                yield Reason(f"its value of {key}, which the spread needs, is not known")
            elif domain is not None and pods:
                skew = pods[domain] + spread_counts(spread, pod, pod) - floor
                if skew > spread.max_skew:
                    text = f"the skew over {key} would be {skew}, above maxSkew {spread.max_skew}"
                    yield Reason(f"{text}, as {why}", _EVENT, change, spread.at)
        if "spread" in pod.unknown:
            yield Reason("the pod's spread constraints are not all known")

    return reasons


def _reads(pod: Pod) -> Hashable:
    return tuple(spread.topology_key for spread in pod.spreads if spread.required), pod.unknown


GATE = Gate("spread", _reads, _prepare, personal=lambda state: state.residents)
