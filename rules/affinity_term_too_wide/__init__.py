from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.values import NodeTerm, Plain

_EXCLUDING = ("NotIn", "DoesNotExist")


@rule("affinity-term-too-wide", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    terms = [term for term in placement.workload.pod.node_terms if term.labels and not term.partial]
    for wide in reversed(terms):
        if wide.names or any(demand.operator not in _EXCLUDING for demand in wide.labels):
            continue
        if undone := next((term for term in terms if _undoes(wide, term)), None):
            together: Plain = [demand.at.data for demand in undone.labels + wide.labels]
            yield Problem(
                wide.at,
                f"Affinity terms are alternatives, so {placement.workload} can land on any node "
                f"that meets {listed(map(str, wide.labels))}, whether or not it meets "
                f"{listed(map(str, undone.labels))}.",
                "If both must hold, put them in one term:",
                paste={"nodeSelectorTerms": [{"matchExpressions": together}]},
                related=(Related(undone.at, "this term is undone"),),
            )
            return


def _undoes(wide: NodeTerm, neighbour: NodeTerm) -> bool:
    """A term for nodes without a label and one for a value of it are real alternatives."""
    excluded = {demand.key for demand in wide.labels}
    wanted = {demand.key for demand in neighbour.labels if demand.operator not in _EXCLUDING}
    return set(neighbour.labels) != set(wide.labels) and excluded.isdisjoint(wanted)
