"""Applies ignore comments and the baseline, and reports those that silence nothing."""

from collections.abc import Iterable
from functools import cache, partial

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import Baseline
from placement_lint.engine.coverage import gaps_of
from placement_lint.engine.findings import Locator, in_order
from placement_lint.engine.ignores import IGNORE_MARK, Ignores
from placement_lint.engine.judging import RuleProblem, judge
from placement_lint.engine.registry import Rules
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.gap import Gap
from placement_lint.model.inputs import Suppression
from placement_lint.model.options import Options
from placement_lint.model.record import record
from placement_lint.model.result import PlacementDiff
from placement_lint.sources.scope import Scope


@record
class Review:
    """`findings` are all that is not silenced. Under `--since`, a part of them is `reported`."""

    analysis: Analysis
    rules: Rules
    problems: list[RuleProblem]
    """What the rules found, silenced or not."""
    findings: list[Finding]
    reported: list[Finding]
    ignored: int
    baselined: int
    gaps: tuple[Gap, ...]
    new_gaps: tuple[Gap, ...]
    """All of them, or under `--since` those that are new or in a changed file."""
    diff: PlacementDiff | None = None

    def shows(self, finding: Finding) -> bool:
        return _shows(self.analysis.options, self.rules, finding.rule, finding.severity)


def review(analysis: Analysis, rules: Rules, problems: list[RuleProblem]) -> Review:
    scope, options = analysis.scope, analysis.options
    baseline = _baseline(scope, options)
    ignores = Ignores(scope.snapshot, analysis.scan.marked[IGNORE_MARK])
    locator = Locator(scope, partial(_is_quoted, options, rules))

    gaps = gaps_of(analysis)
    under_gaps = cache(lambda: {path for gap in gaps for path in gap.files})
    lacks_nodes = any(gap.kind == "no-nodes" for gap in gaps)

    def had_its_chance(suppression: Suppression) -> bool:
        """With one cluster of several, or under a gap, its finding may well be there unseen."""
        rule = rules.on.get(suppression.rule)
        if rule is None or options.cluster is not None or (lacks_nodes and rule.needs_nodes):
            return False
        return (suppression.path or suppression.at.span.path) not in under_gaps()

    def about(suppressions: Iterable[Suppression]) -> list[RuleProblem]:
        due = (s for s in suppressions if s.rule not in s.known_rules or had_its_chance(s))
        return judge(rules, {Suppression: list(due)})

    found = locator.findings(problems)
    heard = [finding for finding in found if not ignores.silences(finding)]
    comments = about(ignores.suppressions())
    findings = new = in_order(heard + locator.findings(comments), scope)
    remaining = findings
    if baseline is not None:
        new = baseline.unaccepted(findings)
        stale = locator.findings(about(baseline.suppressions()))
        remaining = sorted(new + in_order(stale, scope), key=lambda finding: finding.location.span)
    ignored, baselined = len(found) - len(heard), len(findings) - len(new)
    return Review(
        analysis, rules, problems + comments, remaining, remaining, ignored, baselined, gaps, gaps
    )


def _shows(options: Options, rules: Rules, rule: str, severity: Severity) -> bool:
    return options.shows(severity) or rule in rules.selected


def _is_quoted(options: Options, rules: Rules, rule: str, severity: Severity) -> bool:
    """A comparison places anew what it reports. Fixes are weighed against all findings."""
    return options.fixing or (_shows(options, rules, rule, severity) and options.since is None)


def _baseline(scope: Scope, options: Options) -> Baseline | None:
    """One that is being written anew silences nothing, but if it is damaged it is not replaced."""
    path, is_replaced = options.baseline, options.write_baseline is not None
    if not path or (is_replaced and not scope.snapshot.is_file(path)):
        return None
    baseline = Baseline(scope, path)
    return None if is_replaced else baseline
