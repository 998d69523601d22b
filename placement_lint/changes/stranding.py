"""What had a pool and has none now is at least a warning, however little else is known."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.changes.before_after import BeforeAfter, WorkloadChange
from placement_lint.engine.judging import RuleProblem
from placement_lint.engine.registry import Rules
from placement_lint.model.prose import listed
from placement_lint.rule_api import Placement, Problem, Related, Severity
from placement_lint.rule_api.advice import closed_out

_RULE = "no-eligible-node"


def with_strandings(
    problems: list[RuleProblem], rules: Rules, changes: BeforeAfter
) -> Iterator[RuleProblem]:
    """The rules' problems, graver where they strand such a workload, and one for each left over."""
    stranded = {placement: change for placement, change in changes.of.items() if change.strands}
    unsaid = dict(stranded)

    def severity(rule_id: str) -> Severity:
        return rules.severities.get(rule_id, Severity.WARNING)

    for found in problems:
        rule, problem, subject = found
        if problem.strands and isinstance(subject, Placement) and subject in stranded:
            unsaid.pop(subject, None)
            if rule.id == _RULE and _lost_a_closer_pool(stranded[subject]):
                formerly = (problem.at, *problem.formerly)
                instead = _problem(stranded[subject])
                problem = replace(instead, severity=problem.severity, formerly=formerly)
            if problem.severity is Severity.NOTE:
                problem = replace(problem, severity=severity(rule.id))
        yield found._replace(problem=problem)
    for placement, change in unsaid.items() if _RULE in rules.on else ():
        problem = replace(_problem(change), severity=severity(_RULE))
        yield RuleProblem(rules.on[_RULE], problem, placement)


def _lost_a_closer_pool(change: WorkloadChange) -> bool:
    """Unless the workload names the closest pool, the one that it ran on is what it meant."""
    closest = change.after.closest
    return not change.after.asks_for(closest) and all(closest is not p.group for p in change.pools)


def _problem(change: WorkloadChange) -> Problem:
    placement, workload = change.after, change.after.workload
    had = listed((str(used.pool) for used in change.pools), limit=3)
    opening = f"{workload} could run on {had}, and now fits no known node"
    left = (used.group for used in change.pools if used.group)
    group = min(left, key=placement.distance, default=None)
    if group is None:
        return replace(closed_out(placement, None, f"{opening}."), strands=True)
    blockers = placement.blockers(group)
    message = f"{opening}. The closest is {group}: {listed(reason.text for reason in blockers)}."
    if not workload.has_known_shape:
        message += " Its chart was not rendered, and its values give it no toleration."
    return replace(
        closed_out(placement, group, message),
        related=tuple(
            Related(reason.offered, f"{group.pool}: {reason.text}")
            for reason in blockers
            if reason.offered is not None
        ),
        strands=True,
        involves=(group.paths,),
    )
