"""Mirrors the InterPodAffinity plugin. Preferred terms never block."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from placement_lint.model.pod import Pod, PodTerm
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.cluster_state import ClusterState, domain_of
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.peers import incoming_term_matches, term_matches


def required(terms: tuple[PodTerm, ...]) -> list[PodTerm]:
    return [term for term in terms if term.required]


def _describe(term: PodTerm) -> str:
    return listed(map(str, term.selector)) if term.selector else "any labels"


def _attraction(pod: Pod, state: ClusterState) -> Filter:
    """A running pod counts only if it matches all the terms."""
    terms = required(pod.affinity)

    def matches(other: Pod) -> Verdict:
        return max(incoming_term_matches(term, pod, other, state) for term in terms)

    partners = [(node, matches(other)) for node, other in state.running()] if terms else []
    joined = {
        (term.topology_key, domain)
        for node, verdict in partners
        for term in terms
        if verdict is Verdict.OPEN and (domain := domain_of(node, term.topology_key)) is not None
    }
    # The first of a group that keeps together may go anywhere.
    first = bool(terms) and not joined and matches(pod) is Verdict.OPEN
    doubtful = bool(terms) and (
        not state.lists_pods
        or any(verdict is Verdict.UNKNOWN for _, verdict in partners)
        or any(
            matches(other) is not Verdict.CLOSED
            for other in state.expected
            if other.labels != pod.labels
        )
    )

    def reasons(pool: Pool) -> Iterator[Reason]:
        event = "node(s) didn't match pod affinity rules"
        for term in terms:
            key = term.topology_key
            change = f"make the pod affinity on {key} preferred"
            domain = domain_of(pool, key)
            if pool.label(key) is None:
                text = f"it has no label {key}, which the pod affinity needs"
                yield Reason(text, event, change, term.at)
            elif first or (key, domain) in joined:
                continue
            elif doubtful or domain is None:
                yield Reason(f"whether a pod with {_describe(term)} shares its {key} is not known")
            else:
                text = f"no pod with {_describe(term)} shares its {key}"
                yield Reason(text, event, change, term.at)

    return reasons


def _repulsion(
    clashes: Iterable[tuple[Pool, PodTerm, Verdict]], why: Callable[[PodTerm], Reason]
) -> Filter:
    """Bars the domain of each node where a term matches. A node without the label passes."""
    barred: dict[str, dict[str | None, Reason]] = {}
    for node, term, verdict in clashes:
        if verdict is not Verdict.CLOSED:
            domains = barred.setdefault(term.topology_key, {})
            domain, reason = domain_of(node, term.topology_key), why(term)
            if verdict is Verdict.OPEN:
                domains[domain] = reason
            else:
                domains.setdefault(domain, Reason(f"whether {reason.text} is not known"))

    def reasons(pool: Pool) -> Iterator[Reason]:
        for key, domains in barred.items():
            if (domain := domain_of(pool, key)) is not None and domain in domains:
                yield domains[domain]

    return reasons


def _own_reason(term: PodTerm) -> Reason:
    return Reason(
        f"a pod with {_describe(term)} already shares its {term.topology_key}",
        "node(s) didn't match pod anti-affinity rules",
        f"make the anti-affinity on {term.topology_key} preferred",
        term.at,
    )


def _their_reason(term: PodTerm) -> Reason:
    return Reason(
        f"a pod that shares its {term.topology_key} repels pods with {_describe(term)}",
        "node(s) didn't satisfy existing pods anti-affinity rules",
        "relax the other pod's anti-affinity",
        offered=term.at,
    )


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    own = (
        (node, term, incoming_term_matches(term, pod, other, state))
        for term in required(pod.anti_affinity)
        for node, other in state.running()
    )
    theirs = (
        (node, term, term_matches(term, other, pod, state))
        for node, other in state.running()
        for term in required(other.anti_affinity)
    )
    filters = (
        _attraction(pod, state),
        _repulsion(own, _own_reason),
        _repulsion(theirs, _their_reason),
    )
    unknown = "podAffinity" in pod.unknown
    doubts = [Reason("the pod's affinity to other pods is not all known")] if unknown else []
    return lambda pool: [reason for reasons in filters for reason in reasons(pool)] + doubts


def _reads(pod: Pod) -> Hashable:
    return pod if required(pod.affinity) else pod.unknown


GATE = Gate("pod affinity", _reads, _prepare, personal=lambda state: state.residents)
