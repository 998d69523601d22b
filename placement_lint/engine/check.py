"""`check`: from options to the result that reports show."""

from collections import Counter
from dataclasses import replace

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.baseline import write_baseline
from placement_lint.engine.options import Options
from placement_lint.engine.registry import page_of
from placement_lint.engine.run import Run
from placement_lint.engine.silencing import Heard, heard
from placement_lint.model.cluster import Cluster
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.inputs import Skipped
from placement_lint.model.result import ClusterSummary, Result


def run_check(options: Options) -> Result:
    analysis = Analysis(Run.start(options))
    result = result_of(analysis, heard(analysis))
    if options.write_baseline is not None:
        write_baseline(analysis.run, options.write_baseline, result.findings)
        notice = (
            f"Wrote {options.write_baseline}. Pass it as --baseline to hear only of new findings."
        )
        result = replace(result, failed=False, notices=(*result.notices, notice))
    return result


def result_of(analysis: Analysis, outcome: Heard) -> Result:
    run, reading, findings = analysis.run, analysis.reading, outcome.findings

    def is_shown(finding: Finding) -> bool:
        return run.options.shows(finding.severity) or finding.rule in run.selected

    def is_counted(path: str) -> bool:
        return run.options.context is None or run.is_asked_about(path)

    counts = Counter(finding.severity for finding in findings)
    manifests = reading.scan.manifests | {w.document.home for w in reading.extract.workloads}
    result = Result(
        findings=tuple(filter(is_shown, findings)),
        errors=counts[Severity.ERROR],
        warnings=counts[Severity.WARNING],
        notes=counts[Severity.NOTE],
        failed=any(map(run.options.fails, counts)),
        hidden=Counter(finding.rule for finding in findings if not is_shown(finding)),
        files=sum(map(is_counted, reading.scan.files)),
        manifests=sum(map(is_counted, manifests)),
        workloads=len({placement.workload for placement in analysis.placements}),
        skipped=tuple(skip for skip in _skipped(analysis) if is_counted(skip.path)),
        ignored=outcome.ignored,
        baselined=outcome.baselined,
        clusters=tuple(map(_summary, analysis.clusters)),
        notices=tuple(reading.rendered.notices),
        rules=tuple(map(page_of, run.rules.values())),
        prefix=run.workspace.prefix,
    )
    if run.options.with_explanation:
        from placement_lint.engine.explain import explain

        result = replace(result, explanation=explain(analysis))
    return result


def _skipped(analysis: Analysis) -> list[Skipped]:
    skipped = set(analysis.reading.skipped)
    if "unreadable-file" not in analysis.run.rules:
        skipped |= {Skipped(f.at.span.path, f"unreadable: {f.reason}") for f in analysis.unreadable}
    for placement in analysis.placements:
        if placement.foreign and placement.cluster.pools:
            at = placement.workload.at["schedulerName"].trace().field
            skipped.add(Skipped(at.span.path, f"another scheduler: {placement.pod.scheduler}"))
    return sorted(skipped)


def _summary(cluster: Cluster) -> ClusterSummary:
    sources = {pool.at.trace().field.span.path for pool in cluster.pools}
    return ClusterSummary(
        cluster.name,
        cluster.complete,
        len(cluster.workloads),
        Counter(pool.kind for pool in cluster.pools),
        tuple(sorted(sources)),
    )
