"""Reviews today's state against the earlier one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from placement_lint.changes.base import Base, base_of
from placement_lint.changes.before_after import Shifts
from placement_lint.changes.blame import Blame, Cause, Deletion
from placement_lint.changes.grouping import gathered
from placement_lint.changes.introduced import Novelty, sightings
from placement_lint.changes.moves import moves
from placement_lint.changes.stranding import with_strandings
from placement_lint.changes.unchecked import unchecked, untold
from placement_lint.changes.undeployed import without_orphans
from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import Locator, in_order, location_of
from placement_lint.engine.ignores import Ignores
from placement_lint.engine.judging import RuleProblem
from placement_lint.engine.review import Review, is_shown
from placement_lint.engine.run import Run
from placement_lint.engine.silencing import heard
from placement_lint.model.finding import Finding
from placement_lint.model.result import PlacementDiff
from placement_lint.rule_api import Placement
from placement_lint.sources.revision import Revision


def comparer(revision: Revision) -> Callable[[Run], Review]:
    """Reviews a run, and then any drafts of its fixes. The earlier state is analysed once."""
    base: Base | None = None

    def review(run: Run) -> Review:
        nonlocal base
        analysis = Analysis(run)
        _ = analysis.clusters  # Today's faults come first, and today's nodes must have been read.
        base = base or base_of(run, revision)
        analysis = without_orphans(base.analysis, analysis, revision)
        drafts = run.snapshot.buffers.keys() - revision.current.buffers.keys()
        return _compare(base, analysis, revision.edited(run.snapshot, drafts))

    return review


def _compare(base: Base, analysis: Analysis, revision: Revision) -> Review:
    run = analysis.run
    shifts = Shifts(base.analysis, analysis, revision.name_today)
    raised = list(with_strandings(analysis, shifts))
    whole = heard(analysis, raised)
    before = list(sightings(base.analysis.raised, base.heard))
    novelty = Novelty(before, list(sightings(raised, whole)), shifts, revision)
    placed = list(_placed(novelty.introduced(), run, Blame(run, revision, shifts)))
    findings = _unless_ignored(placed, run)
    if not run.options.fixing:  # Each victim has a fix of its own.
        findings = list(gathered(in_order(findings, run)))

    doubts = (*untold(base.analysis, analysis, shifts, revision), *unchecked(analysis, revision))
    diff = PlacementDiff(
        revision.label,
        tuple(moves(shifts.of.values())),
        tuple(_resolved(novelty, base, analysis, revision)),
        (*sorted({skip.path: skip for skip in doubts}.values()), *base.doubts),
    )
    return Review(analysis, whole, in_order(findings, run), diff)


def _placed(introduced: list[RuleProblem], run: Run, blame: Blame) -> Iterator[Finding]:
    """A line that harms several workloads gets a finding for each."""
    groups: dict[tuple[Cause | None, object], list[RuleProblem]] = defaultdict(list)
    for raised in introduced:
        cause, subject = blame.cause(raised), raised.subject
        if isinstance(subject, Placement) and (cause or raised.problem.strands):
            groups[cause, (subject.workload.kind, subject.workload.name)].append(raised)
        else:
            groups[cause, None].append(raised)
    locator = Locator(run)
    for (cause, name), group in groups.items():
        subjects = (raised.subject for raised in group)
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


def _unless_ignored(findings: list[Finding], run: Run) -> list[Finding]:
    """A comment also holds on the changed line, and is then not unused."""
    ignores = Ignores(run, ())
    kept = [finding for finding in findings if not ignores.silences(finding)]
    used = {comment.at.span for comment in ignores.suppressions() if comment.used}
    return [finding for finding in kept if finding.location.span not in used]


def _resolved(
    novelty: Novelty, base: Base, analysis: Analysis, revision: Revision
) -> list[Finding]:
    """A finding that is no longer looked for is not resolved."""
    run, then = analysis.run, base.analysis.run
    unread = analysis.unread - base.analysis.unread

    def is_looked_for(finding: Finding) -> bool:
        path = revision.name_today(finding.path)
        in_focus = run.options.context is None or run.is_asked_about(path)
        is_read = not (run.is_excluded(path) or path in unread) and unread.isdisjoint(
            finding.renderings
        )
        return finding.rule in run.rules and is_shown(run, finding) and in_focus and is_read

    findings = filter(is_looked_for, Locator(then).findings(novelty.resolved()))
    return in_order((replace(finding, fix=None) for finding in findings), then)
