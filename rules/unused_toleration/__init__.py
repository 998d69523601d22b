from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import Placement, Problem, Severity, rule
from placement_lint.rule_api.advice import near_spelling
from placement_lint.rule_api.names import NO_EXECUTE, NO_SCHEDULE
from placement_lint.rule_api.questions import tolerates
from placement_lint.rule_api.values import Taint, Toleration


@rule("unused-toleration", on=Placement, notes_only=True, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    index, role = placement.index, placement.cluster.settings.role
    if not placement.tolerations or not placement.cluster.pools or index.has_unknown_taints:
        return
    known = (*index.taints, *index.startup_taints)
    used = [t for t in placement.tolerations if any(_is_meant_for(t, taint) for taint in known)]
    # Both spellings of the control plane are a precaution, of which only one can be in use.
    excused = {"condition", "startup"} | {role(t.key) for t in used} & {"control-plane"}
    for toleration in placement.tolerations:
        if not toleration.key or toleration in used or role(toleration.key) in excused:
            continue
        near = near_spelling(str(toleration), map(str, known))
        yield Problem(
            toleration.at,
            f"{placement.workload} tolerates {toleration}, which no known node needs.",
            f"Did you mean {near}?"
            if near
            else "Remove it, unless it is for nodes not listed here.",
            Severity.NOTE,
        )


def _is_meant_for(toleration: Toleration, taint: Taint) -> bool:
    """One that lacks only NoExecute is not unused but too narrow, which another rule reports."""
    if (toleration.effect, taint.effect) == (NO_SCHEDULE, NO_EXECUTE):
        toleration = replace(toleration, effect=NO_EXECUTE)
    return tolerates(toleration, taint)
