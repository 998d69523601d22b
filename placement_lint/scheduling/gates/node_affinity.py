"""Mirrors the NodeAffinity plugin: nodeSelector, and required node affinity with `matchFields`."""

from collections.abc import Iterator

from placement_lint.model.pod import NodeTerm, Pod, Requirement, Selector
from placement_lint.model.pool import Label, Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.gates import instance_types
from placement_lint.scheduling.gates.gate import Filter, Gate, Reason, verdict_of
from placement_lint.scheduling.labels import Verdict, by_key, meets, offers

EVENT = "node(s) didn't match Pod's node affinity/selector"
_UNKNOWN_PARTS = {
    "nodeSelector": "the pod's nodeSelector is not all known",
    "nodeAffinity": "the pod's node affinity is not all known",
    "runtimeClass": "the pod's RuntimeClass is not in the input",
}


def mismatches(selector: Selector, terms: tuple[NodeTerm, ...], pool: Pool) -> list[Reason]:
    """Why a pool fails a selector with any one of the terms: the reasons of the closest term."""
    if not terms:
        return list(_label_reasons(selector, pool))
    attempts = (list(_term_reasons(selector, term, pool)) for term in terms)
    return min(attempts, key=lambda reasons: (verdict_of(reasons), len(reasons)))


def names_asked(pod: Pod) -> set[str] | None:
    """The only nodes that the scheduler will look at, if every term names some. Its PreFilter."""
    names: set[str] = set()
    for term in pod.node_terms:
        wanted = [set(demand.values) for demand in term.names if demand.operator == "In"]
        if not wanted:
            return None
        names |= set.intersection(*wanted)
    return names if pod.node_terms else None


def _term_reasons(selector: Selector, term: NodeTerm, pool: Pool) -> Iterator[Reason]:
    yield from _label_reasons(selector + term.labels, pool)
    for demand in term.names:
        if not pool.is_node:
            yield Reason(f"whether one of its nodes meets {demand} is not known")
        elif not meets(demand, pool.name):
            text = f"its name does not meet {demand}"
            yield Reason(text, EVENT, f"drop the demand {demand}", demand.at, demand=demand)
    if term.partial:
        yield Reason(_UNKNOWN_PARTS["nodeAffinity"])
    elif not term.labels and not term.names:
        yield Reason("an empty affinity term matches no node", EVENT, "fill in the term", term.at)


def _label_reasons(selector: Selector, pool: Pool) -> Iterator[Reason]:
    machines = pool.machines if pool.machines and pool.machines.types else None
    on_machines: Selector = ()
    promised = True
    for key, demands in by_key(selector).items():
        label = pool.label(key)
        verdict = offers(label, demands)
        if verdict is Verdict.CLOSED:
            failing = [demand for demand in demands if offers(label, (demand,)) is Verdict.CLOSED]
            yield from (_mismatch(demand, label, pool) for demand in failing or demands)
        elif machines and key in machines.keys:
            on_machines += demands
            promised &= verdict is Verdict.OPEN
        elif verdict is Verdict.UNKNOWN:
            yield Reason(f"whether it offers {listed(map(str, demands))} is not known")
    if machines and on_machines:
        yield from instance_types.label_reasons(on_machines, machines, promised, EVENT)


def _mismatch(demand: Requirement, label: Label | None, pool: Pool) -> Reason:
    has = f"no label {demand.key}"
    if label and label.values:
        has = f"{demand.key}={listed(label.values, 'or')}"
    elif label:
        has = listed(map(str, label.limits)) or f"the label {demand.key}"
    source = f" (added by {demand.added_by})" if demand.added_by else ""
    change = f"drop the demand {demand}"
    if demand.operator == "In":
        change = f"label {pool.name} with {demand.key}={demand.values[0]}, or {change}"
    text = f"the pod needs {demand}{source} and it has {has}"
    return Reason(text, EVENT, change, demand.at, label.at if label else None, demand=demand)


def _prepare(pod: Pod, state: ClusterState) -> Filter:
    doubts = [Reason(text) for part, text in _UNKNOWN_PARTS.items() if part in pod.unknown]
    return lambda pool: mismatches(pod.node_selector, pod.node_terms, pool) + doubts


GATE = Gate("labels", lambda pod: (pod.node_selector, pod.node_terms, pod.unknown), _prepare)
