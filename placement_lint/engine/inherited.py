"""Problems in what a remote chart or base wrote. They are told in terms of the user's own files."""

from collections.abc import Sequence
from dataclasses import replace

from placement_lint.model.document import Field, Inherited
from placement_lint.model.finding import Problem, Severity
from placement_lint.model.tree import Plain
from placement_lint.model.workload import Workload

# These leave a pod without a node, a node without its agent, or a drain hanging, whoever wrote it.
_HARMFUL = (
    "bootstrap-deadlock",
    "budget-blocks-drain",
    "daemonset-misses-nodes",
    "no-eligible-node",
    "pods-refused",
    "pool-overcommitted",
    "replicas-do-not-fit",
)


def is_inherited(field: Field) -> bool:
    if field.document.outermost.origin is None:
        return False
    from placement_lint.render.tracing import written

    return isinstance(written(field), Inherited)


def excused(rule: str, problem: Problem) -> Problem:
    """At a value of the user's that has a part in it. With none, a note unless it does harm."""
    if not is_inherited(problem.at):
        return problem
    document = problem.at.document
    own = (r.at for r in problem.related if r.at.document is document and not is_inherited(r.at))
    if (at := next(own, None)) is not None:
        return replace(problem, at=at)
    does_harm = problem.strands or problem.severity is Severity.ERROR or rule in _HARMFUL
    return problem if does_harm else replace(problem, severity=Severity.NOTE)


def advised(problem: Problem, workloads: Sequence[Workload]) -> tuple[str, Plain]:
    """The remedy and what to paste, for a user who can edit only values and patches."""
    if problem.at.document.outermost.origin is None:
        return problem.remedy, problem.paste
    from placement_lint.render.advice import Advice

    return Advice(problem, workloads).given()
