from collections.abc import Iterator

from placement_lint.rule_api import Problem, Survey, rule
from placement_lint.rule_api.names import KARPENTER
from placement_lint.rule_api.pools import with_victims
from placement_lint.rule_api.values import Pool, Taint


@rule("undeclared-startup-taint", on=Survey, supersedes=("no-eligible-node",), needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    for pool in survey.cluster.pools:
        for taint in pool.taints if pool.autoscaler == KARPENTER else ():
            if taint.repels and survey.cluster.settings.role(taint.key) == "startup":
                yield _problem(survey, pool, taint)


def _problem(survey: Survey, pool: Pool, taint: Taint) -> Problem:
    message = (
        f"Karpenter takes {taint} to stay on the nodes of {pool}, though an agent removes it. "
        "So it launches none for a pod that does not tolerate it."
    )
    problem = Problem(taint.at, message, "Move it from taints to startupTaints.")
    return with_victims(problem, survey, pool, lambda reason: reason.taint == taint)
