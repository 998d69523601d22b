from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.scheduling.remedies import adding_tolerations, tolerations_for
from placement_lint.scheduling.tolerance import evictions


@rule("pinned-pod-evicted", on=Placement, supersedes=("leftover-taint",))
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    node = placement.scene.nodes.get(placement.pod.node_name) if placement.pinned else None
    if node is None or workload.finished:
        return
    if taints := [end.taint for end in evictions(placement.pod, node) if end.toleration is None]:
        proven = placement.cluster.complete and workload.complete
        yield Problem(
            workload.at["nodeName"],
            f"{workload} is pinned to {node}, whose taint {taints[0]} it does not tolerate, so it "
            "is evicted at once. nodeName skips the scheduler, but not eviction.",
            "Pin it to another node, or add:",
            Severity.ERROR if proven else Severity.WARNING,
            paste=tolerations_for(taints),
            related=tuple(Related(taint.at, "this evicts it") for taint in taints),
            fix=adding_tolerations(workload, taints),
            strands=True,
        )
