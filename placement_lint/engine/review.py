"""Applies ignore comments and the baseline, and reports those that silence nothing."""

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import Baseline
from placement_lint.engine.findings import Locator, in_order
from placement_lint.engine.ignores import IGNORE_MARK, Ignores
from placement_lint.engine.judging import RuleProblem, judge
from placement_lint.engine.registry import Rules
from placement_lint.model.finding import Finding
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
    diff: PlacementDiff | None = None

    def shows(self, finding: Finding) -> bool:
        return self.analysis.options.shows(finding.severity) or finding.rule in self.rules.selected


def review(analysis: Analysis, rules: Rules, problems: list[RuleProblem]) -> Review:
    scope, options = analysis.scope, analysis.options
    baseline = _baseline(scope, options)
    ignores = Ignores(scope.snapshot, analysis.scan.marked[IGNORE_MARK])
    locator = Locator(scope)

    def about(suppressions: list[Suppression]) -> list[RuleProblem]:
        """One for a rule that is off could silence nothing."""
        due = [s for s in suppressions if s.rule in rules.on or s.rule not in s.known_rules]
        return judge(rules, {Suppression: due})

    found = locator.findings(problems)
    heard = [finding for finding in found if not ignores.silences(finding)]
    # With one cluster of several, a comment or an entry may well be for another.
    is_whole = options.cluster is None
    comments = about([s for s in ignores.suppressions() if is_whole or s.rule not in s.known_rules])
    findings = new = in_order(heard + locator.findings(comments), scope)
    remaining = findings
    if baseline is not None:
        new = baseline.unaccepted(findings)
        stale = locator.findings(about(list(baseline.suppressions()) if is_whole else []))
        remaining = sorted(new + in_order(stale, scope), key=lambda finding: finding.location.span)
    ignored, baselined = len(found) - len(heard), len(findings) - len(new)
    return Review(analysis, rules, problems + comments, remaining, remaining, ignored, baselined)


def _baseline(scope: Scope, options: Options) -> Baseline | None:
    """One that is being written anew silences nothing, but if it is damaged it is not replaced."""
    path, is_replaced = options.baseline, options.write_baseline is not None
    if not path or (is_replaced and not scope.snapshot.is_file(path)):
        return None
    baseline = Baseline(scope, path)
    return None if is_replaced else baseline
