from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.pod import NO_EXECUTE, NO_SCHEDULE, Toleration
from placement_lint.model.pool import Taint
from placement_lint.model.prose import near_spelling
from placement_lint.rule_api import Placement, Problem, Severity, rule
from placement_lint.scheduling.tolerance import tolerates


@rule("unused-toleration", on=Placement, notes_only=True)
def check(placement: Placement) -> Iterator[Problem]:
    survey, role = placement.survey, placement.cluster.settings.role
    if not placement.tolerations or not placement.cluster.pools or survey.has_unknown_taints:
        return
    known = (*survey.taints, *survey.startup_taints)
    used = [t for t in placement.tolerations if any(_is_meant_for(t, taint) for taint in known)]
    for toleration in placement.tolerations:
        if (
            not toleration.key
            or toleration in used
            or role(toleration.key) in ("condition", "startup")
        ):
            continue
        # Both spellings of the control plane are a precaution, of which only one can be in use.
        if role(toleration.key) == "control-plane" and any(
            role(t.key) == "control-plane" for t in used
        ):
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
