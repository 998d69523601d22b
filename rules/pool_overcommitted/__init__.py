from collections.abc import Iterator

from placement_lint.rule_api import Problem, Related, Severity, Survey, rule
from placement_lint.rule_api.advice import about, overcommitted, sentence, what_sets_room
from placement_lint.rule_api.questions import overcommitments, shortfall, tenants
from placement_lint.rule_api.values import Overcommitment, Request


@rule("pool-overcommitted", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    if not any(p.is_node or p.max_size or p.limits for p in survey.cluster.pools):
        return
    confined = [one for one in tenants(survey) if one.sees_all_it_can_use and not one.workload.live]
    said = set()
    is_scaled = any(one.scale.most for one in confined)
    for at_most in (False, True) if is_scaled else (False,):
        for found in overcommitments(survey, confined, at_most):
            if found.pools not in said and not _is_one_workloads_doing(found, at_most):
                yield _problem(survey, found, at_most)
            said.add(found.pools)


def _is_one_workloads_doing(found: Overcommitment, at_most: bool) -> bool:
    """Then `replicas-do-not-fit` says so, at that workload."""
    alone = (shortfall(one, one.scale.most if at_most else None) for one, _ in found.shares)
    return len(found.shares) == 1 or any(
        short and all(isinstance(limit, Request) for limit in short.limits) for short in alone
    )


def _problem(survey: Survey, found: Overcommitment, at_most: bool) -> Problem:
    pool, resource = found.pools[0], found.resource
    limit = next((limit.at for limit in pool.limits if limit.resource == resource), None)
    related = [
        Related(one.scale.least_at or one.workload.at, f"{one.workload}: {about(resource, share)}")
        for one, share in found.shares
    ]
    asked = [r for one, _ in found.shares for r in one.pod.requests if r.resource == resource]
    when = "with every autoscaler at its maximum, " if at_most else ""
    return Problem(
        limit or pool.size_at or next((one.at for one in pool.limits), pool.at),
        f"{sentence(when + overcommitted(found))} The pods that come last stay Pending.",
        "Let the pool grow, ask for less, or let some workloads run elsewhere.",
        Severity.NOTE if at_most else Severity.WARNING,
        related=(
            *related[:3],
            *what_sets_room(found.pools, survey.index.scheduler.state),
            *related[3:],
            *(Related(request.at, "this counts too") for request in asked),
        ),
        harm=found.requested - found.room,
    )
