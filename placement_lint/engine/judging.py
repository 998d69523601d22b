"""Runs the rules, and keeps one problem for each cause."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from placement_lint.engine.inherited import excused
from placement_lint.engine.registry import Rules
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Progress
from placement_lint.rule_api import Check, Field, Placement, Problem, Rule, Severity, Survey


class RuleProblem(NamedTuple):
    rule: Rule[Any]
    problem: Problem
    subject: object

    @property
    def places(self) -> list[Field]:
        return [self.problem.at, *(related.at for related in self.problem.related)]


def judge(
    rules: Rules, subjects: Mapping[type, Iterable[object]], progress: Progress | None = None
) -> list[RuleProblem]:
    """What the rules find in the subjects of each type."""
    found: list[RuleProblem] = []
    for done, rule in enumerate(rules.on.values()):
        if progress:
            progress("Judging", done, len(rules.on))
        for kind, check in ((rule.subject, rule.check), *rule.further.items()):
            for subject in subjects.get(kind, ()):
                problems = _call(rule, check, subject)
                found += (
                    RuleProblem(rule, excused(rule.id, _rated(rules, rule, p)), subject)
                    for p in problems
                )
    return list(_one_for_each_cause(found))


def _call(rule: Rule[Any], check: Check[Any], subject: object) -> list[Problem]:
    """A crash must not look like a pass."""
    try:
        problems = list(check(subject))
        if not all(isinstance(p, Problem) and isinstance(p.at, Field) for p in problems):
            raise TypeError("a rule must yield Problem values, each at a Field")
    except PlacementLintError:
        raise
    except Exception as error:
        on = f" on {subject.workload}" if isinstance(subject, Placement) else ""
        message = f"the rule {rule.id} crashed{on}: {error!r}; --ignore {rule.id} runs the others"
        raise PlacementLintError(message) from error
    return problems


def _rated(rules: Rules, rule: Rule[Any], problem: Problem) -> Problem:
    configured = rules.severities.get(rule.id)
    if configured is None or (problem.severity is Severity.NOTE and not rule.notes_only):
        return problem
    return replace(problem, severity=configured)


def _scopes(found: RuleProblem) -> list[object]:
    """The widest first: any problem may speak for a block or a cluster, but not for another pod."""
    subject = found.subject
    return [None, subject.index, subject] if isinstance(subject, Placement | Survey) else [None]


def _causes(found: RuleProblem, places: list[Field]) -> list[object]:
    stranding = ["stranded"] if found.problem.strands else []
    return [*stranding, *((field.document, field.span) for field in places)]


def _one_for_each_cause(found: list[RuleProblem]) -> Iterator[RuleProblem]:
    """A problem gives way to one as grave, of a rule that supersedes its own, on the same cause."""
    claims: dict[tuple[object, ...], list[int]] = {}
    for number, specific in enumerate(found):
        for general in specific.rule.supersedes:
            for scope in _scopes(specific):
                for cause in _causes(specific, specific.places):
                    claims.setdefault((general, scope, cause), []).append(number)
            for victim in specific.problem.victims:
                claims.setdefault((general, victim, "stranded"), []).append(number)
    heard: dict[int, RuleProblem] = {}
    silenced: dict[int, list[RuleProblem]] = {}
    for number, candidate in enumerate(found):
        rule, problem, subject = candidate.rule, candidate.problem, candidate.subject
        scope = subject.index if isinstance(subject, Survey) else _scopes(candidate)[-1]
        causes = _causes(candidate, [problem.at])
        rivals = (n for cause in causes for n in claims.get((rule.id, scope, cause), ()))
        grave = (n for n in rivals if found[n].problem.severity.rank >= problem.severity.rank)
        if (rival := next(grave, None)) is None:
            heard[number] = candidate
        else:
            silenced.setdefault(rival, []).append(candidate)
    for number, one in heard.items():
        places = [(other.rule.id, other.problem) for other in silenced.get(number, ())]
        speaks_for = tuple((id, at) for id, p in places for at in (p.at, *p.formerly))
        yield one._replace(problem=replace(one.problem, speaks_for=speaks_for)) if places else one
