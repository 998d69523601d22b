"""What had a pool and has none now is at least a warning, however little else is known."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.changes.before_after import Shift, Shifts
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.judging import RuleProblem
from placement_lint.model.prose import listed
from placement_lint.rule_api import Placement, Problem, Related, Severity
from placement_lint.rule_api.advice import closed_out

_RULE = "no-eligible-node"


def with_strandings(analysis: Analysis, shifts: Shifts) -> Iterator[RuleProblem]:
    """The rules' problems, graver where they strand such a workload, and one for each left over."""
    run = analysis.run
    stranded = {placement: shift for placement, shift in shifts.of.items() if shift.strands}
    unsaid = dict(stranded)

    def severity(rule_id: str) -> Severity:
        configured = run.config.rules.get(rule_id, "off")
        return Severity.WARNING if configured == "off" else Severity(configured)

    for raised in analysis.raised:
        rule, problem, subject = raised
        if problem.strands and isinstance(subject, Placement) and subject in stranded:
            unsaid.pop(subject, None)
            if problem.severity is Severity.NOTE:
                problem = replace(problem, severity=severity(rule.id))
        yield raised._replace(problem=problem)
    for placement, shift in unsaid.items() if _RULE in run.rules else ():
        problem = replace(_problem(shift), severity=severity(_RULE), strands=True)
        yield RuleProblem(run.rules[_RULE], problem, placement)


def _problem(shift: Shift) -> Problem:
    placement, workload = shift.after, shift.after.workload
    had = listed((str(fate.pool) for fate in shift.fates), limit=3)
    opening = f"{workload} could run on {had}, and now fits no known node"
    group = next((fate.group for fate in shift.fates if fate.group), None)
    if group is None:
        return closed_out(placement, [], f"{opening}.")
    blockers = placement.blockers(group)
    message = f"{opening}. The closest is {group}: {listed(reason.text for reason in blockers)}."
    return replace(
        closed_out(placement, blockers, message),
        related=tuple(
            Related(reason.offered, f"{group.pool}: {reason.text}")
            for reason in blockers
            if reason.offered is not None
        ),
        involves=(group.paths,),
    )
