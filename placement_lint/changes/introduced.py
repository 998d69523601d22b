"""Tells the problems that a change introduces, and those that it resolves, from the rest.

A problem is followed for each workload, rendering and cluster apart, so one that spreads is new
where it has spread to.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from placement_lint.changes.before_after import Shifts
from placement_lint.changes.pairing import Naming, deployers, predecessors
from placement_lint.engine.findings import identity_of, source_of
from placement_lint.engine.judging import RuleProblem
from placement_lint.engine.silencing import Heard
from placement_lint.rule_api import Field, Placement, Survey
from placement_lint.sources.revision import Revision


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """A problem at its source. Unless it is `audible`, a comment or a baseline silences it."""

    raised: RuleProblem
    source: Field
    audible: bool

    @property
    def spot(self) -> Hashable:
        return self.raised.rule.id, self.source.span


def sightings(raised: Iterable[RuleProblem], heard: Heard) -> Iterator[Sighting]:
    spots = {(finding.rule, finding.location.span) for finding in heard.findings}
    for one in (*raised, *heard.about_comments):
        source = source_of(one.problem.at).field
        span = source.span if source.document.quotable else source.head
        yield Sighting(one, source, (one.rule.id, span) in spots)


class Novelty:
    def __init__(
        self, before: list[Sighting], after: list[Sighting], shifts: Shifts, revision: Revision
    ) -> None:
        self._before, self._after, self._shifts = before, after, shifts
        # Of two copies of one fault, the new one is that on a changed line.
        self._touched = touched = {one: revision.touches(one.source.span) for one in after}
        self._former = predecessors(
            ((one, _marks(one, revision.name_today, {})) for one in before),
            (
                (one, _marks(one, str, shifts.former, touched[one]))
                for one in sorted(after, key=touched.__getitem__)
            ),
        )

    def introduced(self) -> list[RuleProblem]:
        return [one.raised for one in self._after if one.audible and self._is_new(one)]

    def _is_new(self, sighting: Sighting) -> bool:
        former, subject = self._former.get(sighting), sighting.raised.subject
        if sighting.raised.problem.strands and isinstance(subject, Placement):
            shift = self._shifts.of.get(subject)
            if shift and shift.meets_only_strangers and not self._touched[sighting]:
                return False
            if shift and (subject.workload.replicas or 0) > (shift.before.workload.replicas or 0):
                return True
        if former is None or not former.audible:
            return True
        then, now = former.raised.problem, sighting.raised.problem
        return (
            now.severity.rank > then.severity.rank
            or now.harm > then.harm
            or now.strands > then.strands
        )

    def resolved(self) -> list[RuleProblem]:
        """Not those that last in some rendering, took another form, or can no longer be seen."""
        later = {old: new for new, old in self._shifts.former.items()}
        lasting = {one.spot for one in self._former.values()}
        replaced = {
            (one.raised.rule.id, one.raised.subject)
            for one in self._after
            if one not in self._former and isinstance(one.raised.subject, Placement)
        }

        def is_over(raised: RuleProblem) -> bool:
            if not isinstance(raised.subject, Placement) or raised.subject not in later:
                return True
            now = later[raised.subject]
            if raised.subject.cluster.pools and raised.problem.strands:
                return bool(now.usable)
            return (raised.rule.id, now) not in replaced

        gone = (one for one in self._before if one.audible and one.spot not in lasting)
        return [one.raised for one in gone if is_over(one.raised)]


def _marks(
    sighting: Sighting,
    today: Naming,
    former: Mapping[Placement, Placement],
    touched: bool = False,
) -> list[Hashable]:
    rule, problem, subject = sighting.raised
    identity, path = identity_of(sighting.source), today(sighting.source.span.path)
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
