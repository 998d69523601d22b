"""What a review comes to, as reports show it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.engine.registry import page_of
from placement_lint.engine.review import Review
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Severity
from placement_lint.model.gap import Coverage, Skipped, in_order
from placement_lint.model.prose import listed
from placement_lint.model.result import ClusterSummary, Result
from placement_lint.model.workload import Workload
from placement_lint.scheduling.gates.node_affinity import mismatches


def result_of(review: Review) -> Result:
    analysis, findings = review.analysis, review.reported
    options, is_counted = analysis.options, analysis.scope.is_reported

    def is_checked(workload: Workload) -> bool:
        """Under `--context`, rendering covers only what includes the PATHs."""
        origin = workload.document.outermost.origin
        return bool(origin and origin.rendered) or is_counted(workload.document.home)

    counts = Counter(finding.severity for finding in findings)
    manifests = analysis.scan.manifests | {w.document.home for w in analysis.extract.workloads}
    workloads = set(filter(is_checked, {placement.workload for placement in analysis.placements}))
    with_nodes = workloads & {p.workload for p in analysis.placements if p.cluster.pools}
    gaps = [gap for gap in analysis.gaps if is_counted(gap.path or ".")]
    result = Result(
        findings=tuple(finding for finding in findings if review.shows(finding)),
        errors=counts[Severity.ERROR],
        warnings=counts[Severity.WARNING],
        notes=counts[Severity.NOTE],
        failed=any(map(options.fails, counts)),
        hidden=Counter(finding.rule for finding in findings if not review.shows(finding)),
        files=sum(map(is_counted, analysis.scan.files)),
        manifests=len(manifests),
        workloads=len(workloads),
        skipped=tuple(skip for skip in _skipped(review) if is_counted(skip.path)),
        ignored=review.ignored,
        baselined=review.baselined,
        clusters=tuple(map(_summary, analysis.clusters)),
        notices=(*analysis.rendered.notices, *_idle_settings(analysis)),
        rules=tuple(map(page_of, review.rules.on.values())),
        prefix=analysis.scope.snapshot.prefix,
        diff=review.diff,
        coverage=Coverage(len(workloads), len(with_nodes), in_order(gaps)),
    )
    if options.with_explanation:
        from placement_lint.explain.workloads import explain

        result = replace(result, explanation=explain(analysis))
    return result


def _skipped(review: Review) -> list[Skipped]:
    analysis = review.analysis
    skipped = set(analysis.skipped)
    if "unreadable-file" not in review.rules.on:
        skipped |= {file.as_gap.as_skipped for file in analysis.unreadable}
    for placement in analysis.placements:
        if placement.foreign and placement.cluster.pools:
            at = source_of(placement.workload.at["schedulerName"]).field
            skipped.add(Skipped(at.span.path, f"another scheduler: {placement.pod.scheduler}"))
    return sorted(skipped)


def _idle_settings(analysis: Analysis) -> Iterator[str]:
    """A slip in the config would otherwise turn a check off in silence."""
    config = analysis.config
    if analysis.options.cluster is not None or not analysis.scope.is_whole_tree:
        return
    for entry in config.clusters:
        matches = config.matcher(glob.replace("{cluster}", "*") for glob in entry.paths)
        if entry.paths and not any(map(matches, analysis.scan.paths)):
            yield f"The paths of cluster {entry.name} in {config.path} match no file."
    pools = [pool for cluster in analysis.clusters for pool in cluster.pools]
    for reservation in config.settings.reserved if pools else ():
        if all(mismatches(reservation.nodes, (), pool) for pool in pools):
            nodes = listed(map(str, reservation.nodes))
            yield f"No known node has {nodes}, which {config.path} reserves."


def _summary(cluster: Cluster) -> ClusterSummary:
    sources = {source_of(pool.at).field.span.path for pool in cluster.pools}
    return ClusterSummary(
        cluster.name,
        cluster.complete,
        len(cluster.workloads),
        Counter(pool.kind for pool in cluster.pools),
        tuple(sorted(sources)),
    )
