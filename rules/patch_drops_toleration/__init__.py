from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import listed
from placement_lint.rule_api.questions import covers, tolerates
from placement_lint.rule_api.values import Toleration

_REPLACED = (
    "This list replaces an earlier layer's",
    "Lists of tolerations are replaced, never merged. Repeat it here:",
)
_REMOVED = "This patch removes an earlier layer's entry", "Drop the operation, or add back:"


@rule(
    "patch-drops-toleration",
    on=Placement,
    supersedes=("no-eligible-node", "daemonset-misses-nodes", "leftover-taint"),
)
def check(placement: Placement) -> Iterator[Problem]:
    workload, origin = placement.workload, placement.workload.document.origin
    if origin is None or not (placement.aims or placement.stranded or workload.node_service):
        return
    written = workload.written("tolerations")
    earlier = (item for layer in origin.replaced(written) for item in layer.items() if item.literal)
    lost = [
        toleration
        for toleration in dict.fromkeys(map(Toleration.read, earlier))
        if not any(covers(kept, toleration) for kept in placement.pod.tolerations)
    ]
    closed = [(g, t) for g, t in placement.kept_off() if any(tolerates(old, t) for old in lost)]
    if closed:
        needed = [old for old in lost if any(tolerates(old, taint) for _, taint in closed)]
        outcome = f"is kept off {listed(str(group) for group, _ in closed)}"
    else:
        needed = [old for old in lost if _for_selected_nodes(old, placement)]
        outcome = f"still selects {listed(map(str, placement.aims))}"
    if not needed:
        return
    strands = any(placement.stranded_by(taint.at) for _, taint in closed)
    how, remedy = _REMOVED if written.trace().field.name == "path" else _REPLACED
    yield Problem(
        written,
        f"{how}, so {workload} loses the toleration {listed(map(str, needed))} and {outcome}.",
        remedy,
        placement.severity if strands else Severity.WARNING,
        {"tolerations": [toleration.at.data for toleration in needed]},
        (
            *(Related(toleration.at, "this is lost") for toleration in needed),
            *(Related(taint.at, f"the taint of {group}") for group, taint in closed),
            *(Related(demand.at, "this selects the nodes") for demand in placement.aims[:1]),
        ),
        strands=strands,
    )


def _for_selected_nodes(toleration: Toleration, placement: Placement) -> bool:
    """With those nodes unknown, a selector with the taint's key or value shows the need."""
    return not placement.selection.passing and any(
        demand.key == toleration.key
        or (toleration.value not in ("", "true") and toleration.value in demand.values)
        for demand in placement.aims
    )
