"""Provisional: for rules that find a fault in a pool, where the pods are not to blame."""

from collections.abc import Callable
from dataclasses import replace

from placement_lint.model.finding import Problem, Related, Severity
from placement_lint.model.machine import Machines
from placement_lint.model.pool import INSTANCE_TYPE, REGION, Label, Pool
from placement_lint.model.pool_spec import NodeTemplate, Stray
from placement_lint.model.prose import listed
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.placement import Placement, Survey


def with_victims(
    problem: Problem, survey: Survey, pool: Pool, follows: Callable[[Reason], bool]
) -> Problem:
    """The problem, naming the workloads that have no node but for the reasons that follow from it.

    It speaks for them in the place of a rule that its own supersedes, and is as grave.
    """

    def is_victim(placement: Placement) -> bool:
        groups = (group for group in placement.groups if group.pool is pool)
        return placement.stranded and any(
            (blockers := placement.blockers(group)) and all(map(follows, blockers))
            for group in groups
        )

    victims = list(filter(is_victim, survey.placements))
    if not victims:
        return problem
    known = "" if survey.cluster.complete else " known"
    names = listed(str(victim.workload) for victim in victims)
    kinds = (Related(one.workload.at, f"{one.workload} needs the pool") for one in victims[:4])
    return replace(
        problem,
        message=f"{problem.message} That leaves no{known} node for {names}.",
        severity=Severity.ERROR if any(victim.proven for victim in victims) else problem.severity,
        related=problem.related or tuple(kinds),
        harm=len(victims),
        victims=tuple(victims),
    )
