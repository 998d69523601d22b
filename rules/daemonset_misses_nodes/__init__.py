from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, rule
from placement_lint.rule_api.advice import adding_tolerations, listed, tolerations_for
from placement_lint.rule_api.names import COMPUTE_TYPE, REQUIRED
from placement_lint.rule_api.questions import first_tolerating
from placement_lint.rule_api.values import Plain

_NOT_FARGATE: Plain = {"key": COMPUTE_TYPE, "operator": "NotIn", "values": ["fargate"]}


@rule(
    "daemonset-misses-nodes",
    on=Placement,
    supersedes=("empty-key-exists", "leftover-taint"),
    needs_nodes=True,
)
def check(placement: Placement) -> Iterator[Problem]:
    if placement.workload.is_daemon_set and not placement.stranded:
        yield from _kept_off(placement)
        yield from _on_fargate(placement)


def _kept_off(placement: Placement) -> Iterator[Problem]:
    workload, role = placement.workload, placement.cluster.settings.role
    if not workload.node_service:
        return
    closed = [(g, taint) for g, taint in placement.kept_off() if placement.selection.is_open(g)]
    apart = {group for group, taint in closed if role(taint.key) in ("control-plane", "platform")}
    if not any("windows" in demand.values for demand in placement.aims):  # Its image is Linux's.
        apart |= {group for group, taint in closed if taint.value.lower() == "windows"}
    missed = [
        (group, taint)
        for group, taint in closed
        if group not in apart and role(taint.key) not in ("condition", "startup")
    ]
    if missed:
        taints = [taint for _, taint in missed]
        keys = {taint.key for taint in taints}
        near_misses = (t.at for t in placement.tolerations if keys == {t.key})
        yield Problem(
            next(near_misses, workload.written("tolerations")),
            f"{workload} does not tolerate {listed(map(str, taints))}, so pods on "
            f"{listed(str(group) for group, _ in missed)} go without its {workload.node_service}.",
            "If it should run on every node, add:",
            paste=tolerations_for(taints),
            related=tuple(
                Related(taint.at, f"this keeps it off {group}") for group, taint in missed
            ),
            fix=adding_tolerations(workload, taints),
            harm=len(set(taints)),
            involves=tuple(group.paths for group, _ in missed),
        )


def _on_fargate(placement: Placement) -> Iterator[Problem]:
    for group in placement.targets.passing:
        if group.pool.is_fargate and placement.targets.is_open(group):
            opening = (
                first_tolerating(placement.tolerations, taint) for taint in group.pool.taints
            )
            toleration = next(filter(None, opening), None)
            terms: Plain = {"nodeSelectorTerms": [{"matchExpressions": [_NOT_FARGATE]}]}
            yield Problem(
                toleration.at if toleration else placement.workload.written("affinity"),
                f"{placement.workload} also gets a pod for each Fargate node, where it can never "
                "start. Those pods stay Pending and stall its rolling updates.",
                "Keep it off Fargate:",
                paste={"affinity": {"nodeAffinity": {REQUIRED: terms}}},
                related=(Related(group.pool.at, "this makes Fargate nodes"),),
            )
            return
