from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Severity, rule
from placement_lint.rule_api.advice import listed, tolerations_for
from placement_lint.rule_api.names import NO_EXECUTE, NO_SCHEDULE, PREFER_NO_SCHEDULE
from placement_lint.rule_api.questions import tolerates
from placement_lint.rule_api.values import Toleration


@rule("empty-key-exists", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    for toleration in placement.tolerations:
        if toleration.key:
            continue
        harmful = (
            workload.long_running and not workload.agent and toleration.effect != PREFER_NO_SCHEDULE
        )
        needed = [
            taint
            for group in (placement.selection.passing if placement.aims else ())
            for taint in group.pool.taints
            if taint.repels and tolerates(toleration, taint)
        ]
        every = f"every {toleration.effect} taint" if toleration.effect else "every taint"
        yield Problem(
            toleration.at,
            f"{workload} tolerates {every}, so it {listed(_consequences(toleration))}.",
            "Tolerate only the taints that it needs, by key" + (":" if needed else "."),
            Severity.WARNING if harmful else Severity.NOTE,
            paste=tolerations_for(needed) if needed else None,
        )


def _consequences(toleration: Toleration) -> Iterator[str]:
    if toleration.effect in ("", NO_SCHEDULE):
        yield "can land on the control plane"
        yield "returns to a cordoned node during a drain"
    if toleration.effect in ("", NO_EXECUTE) and toleration.seconds is None:
        yield "stays on a dead node past the usual 300 s"
    elif toleration.effect == NO_EXECUTE:
        yield f"can land on such a node and be evicted every {toleration.seconds} s"
    elif toleration.effect == PREFER_NO_SCHEDULE:
        yield "does not avoid the nodes that other pods do"
