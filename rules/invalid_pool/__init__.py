from collections.abc import Iterator

from placement_lint.rule_api import Problem, Survey, rule


@rule("invalid-pool", on=Survey, needs_nodes=True)
def check(survey: Survey) -> Iterator[Problem]:
    for pool in survey.cluster.pools:
        yield from (Problem(*fault) for fault in pool.spec.faults)
