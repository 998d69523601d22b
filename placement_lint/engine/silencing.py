"""Applies ignore comments and the baseline, and reports those that silence nothing."""

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import Baseline
from placement_lint.engine.findings import Placer, in_order
from placement_lint.engine.ignores import Ignores
from placement_lint.engine.judging import judge
from placement_lint.engine.reading import IGNORE_MARK
from placement_lint.model.finding import Finding
from placement_lint.model.inputs import Suppression
from placement_lint.model.record import record


@record
class Heard:
    """The findings that remain, in order, and how many were silenced."""

    findings: list[Finding]
    ignored: int
    baselined: int


def heard(analysis: Analysis) -> Heard:
    run, options = analysis.run, analysis.run.options
    replacing = options.write_baseline is not None
    baseline = Baseline(run, options.baseline) if options.baseline and not replacing else None
    ignores = Ignores(run, analysis.reading.scan.marked[IGNORE_MARK])
    findings = [finding for finding in analysis.findings if not ignores.silences(finding)]
    ignored = len(analysis.findings) - len(findings)
    # With one cluster of several, a comment may well be for another.
    comments = [
        s for s in ignores.suppressions() if options.cluster is None or s.rule not in s.known_rules
    ]
    findings = in_order(findings + _about(comments, analysis), run)
    if baseline is None:
        return Heard(findings, ignored, 0)
    new = [finding for finding in findings if not baseline.accepts(finding)]
    stale = in_order(_about(list(baseline.suppressions()), analysis), run)
    remaining = sorted(new + stale, key=lambda finding: finding.location.span)
    return Heard(remaining, ignored, len(findings) - len(new))


def _about(suppressions: list[Suppression], analysis: Analysis) -> list[Finding]:
    raised = judge(analysis.run, {Suppression: suppressions}) if suppressions else []
    return Placer(analysis.run).findings(raised)
