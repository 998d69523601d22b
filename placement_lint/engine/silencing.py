"""Applies ignore comments and the baseline, and reports those that silence nothing."""

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import Baseline
from placement_lint.engine.findings import Locator, in_order
from placement_lint.engine.ignores import Ignores
from placement_lint.engine.judging import RuleProblem, judge
from placement_lint.engine.reading import IGNORE_MARK
from placement_lint.engine.run import Run
from placement_lint.model.finding import Finding
from placement_lint.model.inputs import Suppression
from placement_lint.model.record import record


@record
class Heard:
    """The findings that remain, in order, and how many were silenced."""

    findings: list[Finding]
    ignored: int
    baselined: int
    about_comments: list[RuleProblem]


def heard(analysis: Analysis, raised: list[RuleProblem] | None = None) -> Heard:
    """`raised` takes the place of what the rules found."""
    run, options = analysis.run, analysis.run.options
    baseline = _baseline(analysis.run)
    ignores = Ignores(run, analysis.reading.scan.marked[IGNORE_MARK])
    locator = Locator(run)
    found = analysis.findings if raised is None else locator.findings(raised)
    findings = [finding for finding in found if not ignores.silences(finding)]
    ignored = len(found) - len(findings)
    # With one cluster of several, a comment may well be for another.
    comments = [
        s for s in ignores.suppressions() if options.cluster is None or s.rule not in s.known_rules
    ]
    about_comments = _about(comments, analysis)
    findings = in_order(findings + locator.findings(about_comments), run)
    if baseline is None:
        return Heard(findings, ignored, 0, about_comments)
    new = [finding for finding in findings if not baseline.accepts(finding)]
    stale = in_order(locator.findings(_about(list(baseline.suppressions()), analysis)), run)
    remaining = sorted(new + stale, key=lambda finding: finding.location.span)
    return Heard(remaining, ignored, len(findings) - len(new), about_comments)


def _baseline(run: Run) -> Baseline | None:
    """One that is being written anew silences nothing, but if it is damaged it is not replaced."""
    path, is_replaced = run.options.baseline, run.options.write_baseline is not None
    if not path or (is_replaced and not run.snapshot.absolute(path).exists()):
        return None
    baseline = Baseline(run, path)
    return None if is_replaced else baseline


def _about(suppressions: list[Suppression], analysis: Analysis) -> list[RuleProblem]:
    return judge(analysis.run, {Suppression: suppressions}) if suppressions else []
