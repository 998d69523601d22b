"""What one state of a repository comes to, as reports show it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import source_of
from placement_lint.engine.registry import page_of
from placement_lint.engine.run import Run
from placement_lint.engine.silencing import Heard, heard
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.gap import Coverage, Skipped, in_order
from placement_lint.model.prose import listed
from placement_lint.model.record import record
from placement_lint.model.result import ClusterSummary, PlacementDiff, Result
from placement_lint.model.workload import Workload
from placement_lint.scheduling.gates.node_affinity import mismatches


@record
class Review:
    """`whole` is all that is not silenced. Under `--since`, only a part of that is `reported`."""

    analysis: Analysis
    whole: Heard
    reported: list[Finding]
    diff: PlacementDiff | None = None

    @property
    def run(self) -> Run:
        return self.analysis.run


def review(run: Run) -> Review:
    analysis = Analysis(run)
    outcome = heard(analysis)
    return Review(analysis, outcome, outcome.findings)


def is_shown(run: Run, finding: Finding) -> bool:
    return run.options.shows(finding.severity) or finding.rule in run.selected


def result_of(review: Review) -> Result:
    analysis, findings = review.analysis, review.reported
    run, reading = analysis.run, analysis.reading

    def is_counted(path: str) -> bool:
        return run.options.context is None or run.is_asked_about(path)

    def is_checked(workload: Workload) -> bool:
        """Under `--context`, rendering covers only what includes the PATHs."""
        origin = workload.document.outermost.origin
        return bool(origin and origin.rendered) or is_counted(workload.document.home)

    counts = Counter(finding.severity for finding in findings)
    manifests = reading.scan.manifests | {w.document.home for w in reading.extract.workloads}
    workloads = set(filter(is_checked, {placement.workload for placement in analysis.placements}))
    with_nodes = workloads & {p.workload for p in analysis.placements if p.cluster.pools}
    gaps = [gap for gap in reading.gaps if is_counted(gap.path or ".")]
    gaps += (gap for inventory in run.inventories.values() for gap in inventory.gaps)
    result = Result(
        findings=tuple(finding for finding in findings if is_shown(run, finding)),
        errors=counts[Severity.ERROR],
        warnings=counts[Severity.WARNING],
        notes=counts[Severity.NOTE],
        failed=any(map(run.options.fails, counts)),
        hidden=Counter(finding.rule for finding in findings if not is_shown(run, finding)),
        files=sum(map(is_counted, reading.scan.files)),
        manifests=len(manifests),
        workloads=len(workloads),
        skipped=tuple(skip for skip in _skipped(analysis) if is_counted(skip.path)),
        ignored=review.whole.ignored,
        baselined=review.whole.baselined,
        clusters=tuple(map(_summary, analysis.clusters)),
        notices=(*reading.rendered.notices, *_idle_settings(analysis)),
        rules=tuple(map(page_of, run.rules.values())),
        prefix=run.snapshot.prefix,
        diff=review.diff,
        coverage=Coverage(len(workloads), len(with_nodes), in_order(gaps)),
    )
    if run.options.with_explanation:
        from placement_lint.explain.workloads import explain

        result = replace(result, explanation=explain(analysis))
    return result


def _skipped(analysis: Analysis) -> list[Skipped]:
    skipped = set(analysis.reading.skipped)
    if "unreadable-file" not in analysis.run.rules:
        skipped |= {file.as_gap.as_skipped for file in analysis.unreadable}
    for placement in analysis.placements:
        if placement.foreign and placement.cluster.pools:
            at = source_of(placement.workload.at["schedulerName"]).field
            skipped.add(Skipped(at.span.path, f"another scheduler: {placement.pod.scheduler}"))
    return sorted(skipped)


def _idle_settings(analysis: Analysis) -> Iterator[str]:
    """A slip in the config would otherwise turn a check off in silence."""
    run = analysis.run
    if run.options.cluster is not None or not run.is_asked_about("./*"):
        return
    for entry in run.config.clusters:
        matches = run.config.matcher(glob.replace("{cluster}", "*") for glob in entry.paths)
        if entry.paths and not any(map(matches, analysis.reading.scan.paths)):
            yield f"The paths of cluster {entry.name} in {run.config.path} match no file."
    pools = [pool for cluster in analysis.clusters for pool in cluster.pools]
    for reservation in run.settings.reserved if pools else ():
        if all(mismatches(reservation.nodes, (), pool) for pool in pools):
            nodes = listed(map(str, reservation.nodes))
            yield f"No known node has {nodes}, which {run.config.path} reserves."


def _summary(cluster: Cluster) -> ClusterSummary:
    sources = {source_of(pool.at).field.span.path for pool in cluster.pools}
    return ClusterSummary(
        cluster.name,
        cluster.complete,
        len(cluster.workloads),
        Counter(pool.kind for pool in cluster.pools),
        tuple(sorted(sources)),
    )
