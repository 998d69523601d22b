"""Tells the problems that a change introduces, and those that it resolves, from the rest.

A problem is followed for each workload, rendering and cluster apart, so one that spreads is new
where it has spread to.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from placement_lint.changes.before_after import BeforeAfter
from placement_lint.changes.pairing import Naming, deployers, predecessors
from placement_lint.engine.findings import identity_of, source_of
from placement_lint.engine.judging import RuleProblem
from placement_lint.engine.review import Review
from placement_lint.rule_api import Field, Placement, Survey
from placement_lint.sources.revision import Revision


@dataclass(frozen=True, slots=True, eq=False)
class Occurrence:
    """A problem at its source. Unless it is `reported`, a comment or a baseline silences it."""

    found: RuleProblem
    source: Field
    reported: bool

    @property
    def spot(self) -> Hashable:
        return self.found.rule.id, self.source.span


def _occurrences(review: Review) -> Iterator[Occurrence]:
    spots = {(finding.rule, finding.location.span) for finding in review.findings}
    for one in review.problems:
        source = source_of(one.problem.at).field
        span = source.span if source.document.quotable else source.head
        yield Occurrence(one, source, (one.rule.id, span) in spots)


class ProblemChanges:
    def __init__(
        self, then: Review, today: Review, changes: BeforeAfter, revision: Revision
    ) -> None:
        before, after = list(_occurrences(then)), list(_occurrences(today))
        self._before, self._after, self._changes = before, after, changes
        # Of two copies of one fault, the new one is that on a changed line.
        self._touched = touched = {one: revision.touches(one.source.span) for one in after}
        self._former = predecessors(
            ((one, _marks(one, revision.name_today, {})) for one in before),
            (
                (one, _marks(one, str, changes.former, touched[one]))
                for one in sorted(after, key=touched.__getitem__)
            ),
        )

    def introduced(self) -> list[RuleProblem]:
        return [one.found for one in self._after if one.reported and self._is_new(one)]

    def _is_new(self, occurrence: Occurrence) -> bool:
        former, subject = self._former.get(occurrence), occurrence.found.subject
        if occurrence.found.problem.strands and isinstance(subject, Placement):
            change = self._changes.of.get(subject)
            if change and change.has_only_regrouped_pools and not self._touched[occurrence]:
                return False
            if change and (subject.workload.replicas or 0) > (change.before.workload.replicas or 0):
                return True
        if former is None or not former.reported:
            return True
        then, now = former.found.problem, occurrence.found.problem
        return (
            now.severity.rank > then.severity.rank
            or now.harm > then.harm
            or now.strands > then.strands
        )

    def resolved(self) -> list[RuleProblem]:
        """Not those that last in some rendering, took another form, or can no longer be seen."""
        later = {old: new for new, old in self._changes.former.items()}
        lasting = {one.spot for one in self._former.values()}
        replaced = {
            (one.found.rule.id, one.found.subject)
            for one in self._after
            if one not in self._former and isinstance(one.found.subject, Placement)
        }

        stranded = {c.before for c in self._changes.of.values() if c.strands}
        upset = {placement.cluster for placement in stranded}

        def is_over(found: RuleProblem) -> bool:
            """Leaving a workload with no node ends its other findings, and mends none."""
            if isinstance(found.subject, Survey):
                return found.subject.cluster not in upset
            if isinstance(found.subject, Placement) and found.subject in stranded:
                return False
            if not isinstance(found.subject, Placement) or found.subject not in later:
                return True
            now = later[found.subject]
            if found.subject.cluster.pools and found.problem.strands:
                return bool(now.usable)
            return (found.rule.id, now) not in replaced

        gone = (one for one in self._before if one.reported and one.spot not in lasting)
        return [one.found for one in gone if is_over(one.found)]


def _marks(
    occurrence: Occurrence,
    today: Naming,
    former: Mapping[Placement, Placement],
    touched: bool = False,
) -> list[Hashable]:
    rule, problem, subject = occurrence.found
    identity, path = identity_of(occurrence.source), today(occurrence.source.span.path)
    if not isinstance(subject, Placement):
        where = deployers(problem.at.document, today)
        cluster = subject.cluster.name if isinstance(subject, Survey) else ""
        exact, said = (rule.id, path, identity), (rule.id, path, problem.message)
        return [(exact, where, cluster), exact, said, (rule.id, identity), None]
    whose = (rule.id, former.get(subject, subject))
    return [
        (whose, path, identity),
        (whose, identity),
        (whose, problem.message),
        # A measured harm lasts through edits of its cause, and a stranding through other nodes.
        whose if problem.harm else None,
        whose if problem.strands and not touched else None,
    ]
