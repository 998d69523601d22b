"""Reviews today's state against the earlier one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from placement_lint.changes.base import Base, base_of
from placement_lint.changes.before_after import BeforeAfter
from placement_lint.changes.blame import Blame, Cause, Deletion
from placement_lint.changes.grouping import grouped
from placement_lint.changes.introduced import ProblemChanges
from placement_lint.changes.moves import moves
from placement_lint.changes.one_sided import not_compared, one_sided
from placement_lint.changes.stranding import with_strandings
from placement_lint.changes.unchecked import new_gaps, unchecked, unfollowed
from placement_lint.changes.undeployed import without_undeployed
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import Locator, in_order, location_of
from placement_lint.engine.ignores import Ignores
from placement_lint.engine.judging import RuleProblem, judge
from placement_lint.engine.pipeline import analyse
from placement_lint.engine.registry import Rules, rules_in_force
from placement_lint.engine.review import Review, review
from placement_lint.model.finding import Finding
from placement_lint.model.result import PlacementDiff
from placement_lint.rule_api import Placement
from placement_lint.sources.revision import Revision
from placement_lint.sources.scope import Scope


def comparer(revision: Revision) -> Callable[[Analysis], Review]:
    """Reviews today's state, and then any drafts of its fixes. The earlier one is reviewed once."""
    bases: dict[str, Base] = {}

    def side(earlier: Revision, today: Analysis) -> tuple[Base, Revision]:
        if earlier.label not in bases:
            bases[earlier.label] = base_of(today, earlier)
        return bases[earlier.label], earlier.edited(today.scope.snapshot)

    def compare(today: Analysis) -> Review:
        base, edited = side(revision, today)
        if withheld := one_sided(base.review.analysis, today, revision) - today.options.withheld:
            options = replace(today.options, withheld=today.options.withheld | withheld)
            today = analyse(today.scope.snapshot, options, today.config, today.nodes)
            base = bases[revision.label] = base_of(today, revision)
        today = without_undeployed(base.review.analysis, today, revision)
        rules = rules_in_force(today.options, today.config)
        problems = judge(rules, today.subjects(), today.options.progress)
        own = _Comparison(base, today, rules, problems, edited)
        for parent in revision.other_parents() if own.introduced or own.new_gaps else ():
            base, edited = side(parent, today)
            own.keep_what_is_new_to(_Comparison(base, today, rules, problems, edited))
        return own.review()

    return compare


def unchanged(today: Review, revision: Revision) -> Review:
    """The comparison of a state with one that is just like it."""
    return replace(today, reported=[], new_gaps=(), diff=PlacementDiff(revision.label))


class _Comparison:
    def __init__(
        self,
        base: Base,
        today: Analysis,
        rules: Rules,
        problems: list[RuleProblem],
        revision: Revision,
    ) -> None:
        self._base, self._revision = base, revision
        self._changes = changes = BeforeAfter(base.review.analysis, today, revision.name_today)
        self._today = review(today, rules, list(with_strandings(problems, rules, changes)))
        self._problems = ProblemChanges(base.review, self._today, changes, revision)
        self.introduced = self._problems.introduced()
        self.new_gaps = new_gaps(base.review.gaps, self._today.gaps, revision)

    def keep_what_is_new_to(self, other: "_Comparison") -> None:
        """In a merge, only what neither parent has is new."""
        theirs = set(map(_fault, other.introduced))
        self.introduced = [found for found in self.introduced if _fault(found) in theirs]
        self.new_gaps = [gap for gap in self.new_gaps if gap in other.new_gaps]

    def review(self) -> Review:
        before, today = self._base.review.analysis, self._today.analysis
        scope, changes, revision = today.scope, self._changes, self._revision
        placed = _placed(self.introduced, scope, Blame(today, revision, changes))
        findings = _unless_ignored(list(placed), scope)
        if not today.options.fixing:  # Each victim has a fix of its own.
            findings = list(grouped(in_order(findings, scope)))
        doubts = (
            *unfollowed(before, today, changes, revision),
            *not_compared(before, today, revision),
            *unchecked(before, today, revision),
        )
        diff = PlacementDiff(
            revision.label,
            tuple(moves(changes.of.values())),
            tuple(_resolved(self._problems.resolved(), before, self._today, revision)),
            (*sorted({skip.path: skip for skip in doubts}.values()), *self._base.doubts),
        )
        unseen = [gap for gap in revision.gaps if not scope.is_excluded(gap.path or "")]
        return replace(
            self._today,
            reported=in_order(findings, scope),
            diff=diff,
            gaps=(*self._today.gaps, *unseen),
            new_gaps=(*self.new_gaps, *(gap for gap in unseen if gap.path in revision.changed)),
        )


def _fault(found: RuleProblem) -> object:
    """Each comparison words a stranding in its own way."""
    return (
        found.subject
        if found.problem.strands
        else (found.rule.id, found.problem.at.span, found.problem.message)
    )


def _placed(introduced: list[RuleProblem], scope: Scope, blame: Blame) -> Iterator[Finding]:
    """A line that harms several workloads gets a finding for each."""
    groups: dict[tuple[Cause | None, object], list[RuleProblem]] = defaultdict(list)
    for found in introduced:
        cause, subject = blame.cause(found), found.subject
        if isinstance(subject, Placement) and (cause or found.problem.strands):
            groups[cause, (subject.workload.kind, subject.workload.name)].append(found)
        else:
            groups[cause, None].append(found)
    locator = Locator(scope)
    for (cause, name), group in groups.items():
        subjects = (found.subject for found in group)
        victims = {s.workload.key: s for s in subjects if isinstance(s, Placement)}
        for finding in locator.findings(group):
            yield _at_cause(finding, cause, victims[finding.workloads[0]] if name else None)


def _at_cause(finding: Finding, cause: Cause | None, victim: Placement | None) -> Finding:
    related, own = list(finding.related), finding.location
    if victim and (home := location_of(victim)).path != own.path:
        related.insert(0, replace(home, message=f"{victim.workload} is declared here"))
    if isinstance(cause, Deletion):
        finding = replace(finding, message=f"{finding.message} The change deletes {cause.path}.")
    elif cause and own.span.covers(cause.span):
        finding = replace(finding, location=cause)
    elif cause:
        label = f"this affects {victim.workload}" if victim else "the finding is about this"
        related.insert(0, replace(own, message=label))
        advice = f"Undo the change, or edit {own.path}:{own.line}. {finding.advice}"
        finding = replace(finding, location=cause, advice=advice)
    elsewhere = (place for place in related if not place.span.covers(finding.location.span))
    return replace(finding, related=tuple(elsewhere))


def _unless_ignored(findings: list[Finding], scope: Scope) -> list[Finding]:
    """A comment also holds on the changed line, and is then not unused."""
    ignores = Ignores(scope.snapshot, ())
    kept = [finding for finding in findings if not ignores.silences(finding)]
    used = {comment.at.span for comment in ignores.suppressions() if comment.used}
    return [finding for finding in kept if finding.location.span not in used]


def _resolved(
    gone: list[RuleProblem], before: Analysis, today: Review, revision: Revision
) -> list[Finding]:
    """A finding that is no longer looked for is not resolved."""
    scope, unread = today.analysis.scope, today.analysis.unread - before.unread

    def is_looked_for(finding: Finding) -> bool:
        path = revision.name_today(finding.path)
        is_read = not scope.is_excluded(path) and unread.isdisjoint((path, *finding.renderings))
        is_shown = finding.rule in today.rules.on and today.shows(finding)
        return is_shown and scope.is_reported(path) and is_read

    findings = filter(is_looked_for, Locator(before.scope).findings(gone))
    return in_order((replace(finding, fix=None) for finding in findings), before.scope)
