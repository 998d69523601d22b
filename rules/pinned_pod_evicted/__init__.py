from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import adding_tolerations, tolerations_for


@rule("pinned-pod-evicted", on=Placement, supersedes=("leftover-taint",), needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, node = placement.workload, placement.node
    if node and (taints := [taint for _, taint in placement.kept_off()]):
        yield Problem(
            workload.at["nodeName"],
            f"{workload} is pinned to {node}, whose taint {taints[0]} it does not tolerate, so it "
            "is evicted at once. nodeName skips the scheduler, but not eviction.",
            "Pin it to another node, or add:",
            Severity.ERROR if placement.certain else Severity.WARNING,
            paste=tolerations_for(taints),
            related=tuple(Related(taint.at, "this evicts it") for taint in taints),
            fix=adding_tolerations(workload, taints),
            strands=True,
        )
