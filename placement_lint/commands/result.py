"""What a review comes to, as reports show it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import write_baseline
from placement_lint.engine.coverage import is_checked, other_schedulers
from placement_lint.engine.findings import source_of
from placement_lint.engine.idle_settings import idle_settings
from placement_lint.engine.registry import page_of
from placement_lint.engine.review import Review
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Severity
from placement_lint.model.gap import Coverage, Skipped, in_order
from placement_lint.model.result import ClusterSummary, Result
from placement_lint.rule_api import Placement
from placement_lint.sources.file_names import is_terraform_name


def concluded(review: Review, lint: Callable[[Analysis], Review]) -> Result:
    """The result, once any fixes are made and any baseline is written."""
    analysis, options = review.analysis, review.analysis.options
    if options.fixing:
        from placement_lint.fixes.passes import fix

        review, fixed, patch, notices = fix(review, lint)
        result = result_of(review)
        result = replace(result, fixed=fixed, patch=patch, notices=(*result.notices, *notices))
    else:
        result = result_of(review)
    if options.write_baseline is None:
        return result
    write_baseline(analysis.scope, options.write_baseline, filter(review.shows, review.findings))
    notice = f"Wrote {options.write_baseline}. Pass it as --baseline to hear only of new findings."
    return replace(result, failed=bool(result.coverage.failing), notices=(*result.notices, notice))


def result_of(review: Review) -> Result:
    analysis, findings = review.analysis, review.reported
    options, is_counted = analysis.options, analysis.scope.is_reported

    counts = Counter(finding.severity for finding in findings)
    manifests = analysis.scan.manifests | {w.document.home for w in analysis.extract.workloads}
    coverage = _coverage(review)
    read = {*analysis.scan.files, *filter(is_terraform_name, analysis.scan.paths)}
    result = Result(
        findings=tuple(finding for finding in findings if review.shows(finding)),
        errors=counts[Severity.ERROR],
        warnings=counts[Severity.WARNING],
        notes=counts[Severity.NOTE],
        failed=any(map(options.fails, counts)) or bool(coverage.failing),
        hidden=Counter(finding.rule for finding in findings if not review.shows(finding)),
        files=sum(map(is_counted, read)),
        manifests=len(manifests),
        workloads=coverage.workloads,
        skipped=tuple(skip for skip in _skipped(review) if is_counted(skip.path)),
        ignored=review.ignored,
        baselined=review.baselined,
        clusters=tuple(map(_summary, analysis.clusters)),
        notices=(*analysis.rendered.notices, *idle_settings(analysis)),
        rules=tuple(map(page_of, review.rules.on.values())),
        prefix=analysis.scope.snapshot.prefix,
        diff=review.diff,
        coverage=coverage,
        about_gaps=tuple(analysis.rendered.about_gaps),
    )
    if options.with_explanation:
        from placement_lint.explain.questions import explain

        result = replace(result, explanation=explain(analysis, every_pool=True))
    return result


def _skipped(review: Review) -> list[Skipped]:
    analysis = review.analysis
    skipped = set(analysis.skipped)
    if "unreadable-file" not in review.rules.on:
        skipped |= {file.as_gap.as_skipped for file in analysis.unreadable}
    return sorted(skipped.union(gap.as_skipped for gap in other_schedulers(analysis)))


def _coverage(review: Review) -> Coverage:
    analysis = review.analysis
    checked = [p for p in analysis.placements if is_checked(p.workload, analysis.scope)]
    accepted = analysis.config.accepted(review.gaps)
    failing = set(review.new_gaps if analysis.options.fail_on_gaps else ()).difference(accepted)
    return Coverage(
        len({placement.workload for placement in checked}),
        len({placement.workload for placement in checked if _met_nodes(placement)}),
        review.gaps,
        accepted,
        in_order(failing),
    )


def _met_nodes(placement: Placement) -> bool:
    return bool(placement.cluster.pools) and placement.workload.has_known_shape


def _summary(cluster: Cluster) -> ClusterSummary:
    sources = {source_of(pool.at).field.span.path for pool in cluster.pools}
    return ClusterSummary(
        cluster.name,
        cluster.complete,
        len(cluster.workloads),
        Counter(pool.kind for pool in cluster.pools),
        tuple(sorted(sources)),
    )
