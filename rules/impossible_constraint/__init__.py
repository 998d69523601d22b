from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.questions import contradiction
from placement_lint.rule_api.values import Requirement


@rule("impossible-constraint", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    workload, pod = placement.workload, placement.pod
    severity = Severity.WARNING if workload.patched or placement.foreign else Severity.ERROR
    if placement.pinned:
        return
    if pod.node_terms and not any(t.labels or t.names or t.partial for t in pod.node_terms):
        message = f"{workload} can never be scheduled: an empty affinity term matches no node."
        remedy = "Fill in the term, or remove the required node affinity."
        yield Problem(pod.node_terms[0].at, message, remedy, severity, strands=True)
    elif clash := contradiction(pod):
        own = [d for d in clash if d.at.document is workload.document and not d.added_by]
        at = (own or clash)[0].at
        demands = listed(f"{demand}{_source(demand, placement)}" for demand in clash)
        alone = len(clash) == 1
        yield Problem(
            at,
            f"{workload} can never be scheduled: no node can meet {demands}"
            + (", whose bound is not a whole number." if alone else " at once."),
            "Compare with a whole number, or use In." if alone else "Drop or change one of them.",
            severity,
            related=tuple(Related(d.at, f"this demands {d}") for d in clash if d.at is not at),
            strands=True,
        )


def _source(demand: Requirement, placement: Placement) -> str:
    document = demand.at.document
    if demand.added_by:
        return f" (added by {demand.added_by})"
    is_own = document is placement.workload.document
    return "" if is_own else f" (from {document.kind} {document.name})"
