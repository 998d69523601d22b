from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import adding_tolerations, tolerations_for
from placement_lint.rule_api.names import NO_EXECUTE, NO_SCHEDULE
from placement_lint.rule_api.questions import tolerates
from placement_lint.rule_api.values import Group, Taint, Toleration


@rule(
    "noschedule-without-noexecute",
    on=Placement,
    supersedes=("no-eligible-node", "daemonset-misses-nodes", "pinned-pod-evicted"),
)
def check(placement: Placement) -> Iterator[Problem]:
    for toleration in placement.tolerations:
        if not toleration.key or toleration.effect != NO_SCHEDULE:
            continue
        widened = replace(toleration, effect=NO_EXECUTE)
        if any(taint.key == toleration.key for taint in placement.index.taints):
            missed = ((group, t) for group, t in placement.kept_off() if tolerates(widened, t))
            if found := next(missed, None):
                yield _kept_off(placement, toleration, *found)
            continue
        supposed = Taint(toleration.at, toleration.key, toleration.value, NO_EXECUTE)
        # Controllers and platforms fix the effect of their own taints.
        settings, key = placement.cluster.settings, toleration.key
        fixed = key in settings.noschedule_only or settings.role(key) == "condition"
        if not fixed and not placement.may_tolerate(supposed):
            yield Problem(
                toleration.at,
                f"{placement.workload} tolerates {toleration.key} for NoSchedule only. If nodes "
                "carry it as NoExecute, it is kept off them.",
                "Check the taint's effect. Leaving out the effect tolerates both.",
                Severity.NOTE,
            )


def _kept_off(placement: Placement, toleration: Toleration, group: Group, taint: Taint) -> Problem:
    workload = placement.workload
    strands = placement.pinned or placement.stranded_by(taint.at)
    if placement.pinned:
        outcome = "it is evicted from the node that it is pinned to"
    else:
        outcome = "no node takes it" if strands else "it is kept off, and evicted if it is there"
    return Problem(
        toleration.at,
        f"{workload} tolerates {toleration.key} for NoSchedule only, but {group} is tainted "
        f"{taint}, so {outcome}.",
        "Tolerate that effect too:",
        Severity.ERROR if strands and placement.certain else Severity.WARNING,
        paste=tolerations_for([taint]),
        related=(Related(taint.at, "the NoExecute taint"),),
        fix=adding_tolerations(workload, [taint]),
        strands=strands,
        involves=(group.paths,),
    )
