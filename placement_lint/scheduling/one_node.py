"""Pods that are held to one node, and cannot share it. No node need be known to tell."""

from typing import NamedTuple

from placement_lint.model.pod import HostPort, Pod, PodTerm, Requirement
from placement_lint.model.pool import HOSTNAME
from placement_lint.model.workload import REVISION
from placement_lint.scheduling.labels import selects


class Alone(NamedTuple):
    held_by: Requirement
    limit: HostPort | PodTerm
    across_revisions: bool
    """Whether it also keeps a new pod from an old one."""


def alone_on_one_node(pod: Pod) -> Alone | None:
    sure = pod.demands if len(pod.node_terms) == 1 else pod.node_selector
    held_by = next((demand for demand in sure if _names_one_node(demand)), None)
    if held_by is None:
        return None
    if pod.host_ports:
        return Alone(held_by, pod.host_ports[0], True)
    for term in () if pod.node_name else pod.anti_affinity:
        if term.required and term.topology_key == HOSTNAME and _repels_itself(pod, term):
            revisions = (pod.labels.get(key) == REVISION for key in term.match_label_keys)
            return Alone(held_by, term, not any(revisions))
    return None


def _names_one_node(demand: Requirement) -> bool:
    return (demand.key, demand.operator, len(demand.values)) == (HOSTNAME, "In", 1)


def _repels_itself(pod: Pod, term: PodTerm) -> bool:
    is_local = not (term.namespaces or term.namespace_selector or term.mismatch_label_keys)
    return is_local and term.selector is not None and selects(term.selector, pod.labels)
