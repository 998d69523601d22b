"""The sentences that sum up a run, for every format that people read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.gap import Skipped
from placement_lint.model.prose import counted, listed
from placement_lint.model.result import ClusterSummary, Result
from placement_lint.report.wording.coverage import reach

WORST_FIRST = (Severity.ERROR, Severity.WARNING, Severity.NOTE)

_MOST_SKIP_KINDS = 6


class Statement(NamedTuple):
    text: str
    details: tuple[str, ...] = ()


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.severity.rank)


def totals(result: Result) -> dict[Severity, int]:
    """Findings by severity, hidden ones included."""
    return dict(zip(WORST_FIRST, (result.errors, result.warnings, result.notes), strict=True))


def headline(result: Result) -> str:
    """The verdict, joined to its reach."""
    return f"{verdict(result)} {reach(result.coverage)}" if result.workloads else verdict(result)


def verdict(result: Result) -> str:
    since = f" since {result.diff.base}" if result.diff else ""
    new = "new " if result.diff else ""
    counts = totals(result)
    counts[Severity.NOTE] = sum(finding.severity is Severity.NOTE for finding in result.findings)
    found = [counted(number, new + severity) for severity, number in counts.items() if number]
    if evicted := evictions(result):
        found.append(counted(evicted, "new eviction"))
    if not (_saw_something(result) or result.diff):
        found.append("no manifests")
    said = f"Found {listed(found)}{since}" if found else f"No {new}errors or warnings{since}"
    if result.failed and (failing := len(result.coverage.failing)):
        joint = "and" if result.errors or result.warnings else "but"
        return f"{said}, {joint} --fail-on-gaps fails the run for {counted(failing, 'gap')}."
    return f"{said}."


def _saw_something(result: Result) -> bool:
    """Terraform may declare pools where there is no manifest."""
    return bool(result.manifests) or any(cluster.pools for cluster in result.clusters)


def evictions(result: Result) -> int:
    """How many workloads the change evicts."""
    return sum(bool(move.evictions) for move in result.diff.moves) if result.diff else 0


def is_clean(result: Result) -> bool:
    harms = result.errors, result.warnings, result.failed, evictions(result)
    return _saw_something(result) and not any(harms)


def statements(result: Result) -> list[Statement]:
    """What follows the gaps: what was read, and what is not shown. Nothing that a gap says."""
    return [*read(result), *_passed_over(skipped(result)), *not_shown(result)]


def read(result: Result) -> list[Statement]:
    return [*map(Statement, _checked(result))]


def not_shown(result: Result) -> list[Statement]:
    said = (*_hidden(result), *_set_aside(result), *_fixable(result.findings), *notices(result))
    return [*map(Statement, said)]


def skipped(result: Result) -> list[Skipped]:
    """What was passed over and is no gap."""
    gaps = {gap.as_skipped for gap in result.coverage.gaps}
    return [skip for skip in result.skipped if skip not in gaps]


def notices(result: Result) -> list[str]:
    return [notice for notice in result.notices if notice not in result.about_gaps]


def inventory(complete: bool) -> str:
    return "complete inventory" if complete else "partial inventory"


def declarations(pools: Mapping[str, int]) -> str:
    """`3 NodePools and 1 Node`."""
    return listed(counted(number, kind) for kind, number in _most_first(pools))


def skips(skipped: Sequence[Skipped]) -> Iterator[Statement]:
    """The skipped files by the kind of reason, which is its text before any colon."""
    if not skipped:
        return
    paths: dict[str, dict[str, None]] = defaultdict(dict)
    for path, reason in skipped:
        paths[reason.partition(":")[0]][path] = None
    kinds = _most_first({kind: len(group) for kind, group in paths.items()})
    details = [
        f"{kind} ({number:,}): {listed(paths[kind], limit=2)}"
        for kind, number in kinds[:_MOST_SKIP_KINDS]
    ]
    if rest := kinds[_MOST_SKIP_KINDS:]:
        details.append(f"and {counted(len(rest), 'other reason')}; --format json lists them all")
    files = counted(len({path for path, _ in skipped}), "file")
    yield Statement(f"Skipped all or part of {files}:", tuple(details))


def _passed_over(skipped: Sequence[Skipped]) -> Iterator[Statement]:
    kinds = Counter(reason.partition(":")[0] for _, reason in skipped)
    if reasons := listed(f"{kind} ({number:,})" for kind, number in _most_first(kinds)):
        yield Statement(f"Passed over as no gap: {reasons}.")


def _checked(result: Result) -> Iterator[str]:
    files = counted(result.files, "file")
    if result.diff and not result.files:
        yield "No file that bears on placement has changed."
    elif not result.files and not result.manifests:
        yield "There were no YAML or JSON files to read, besides any vendored or ignored ones."
    elif not _saw_something(result):
        yield f"Read {files}, and saw no Kubernetes object and no placement field."
    else:
        yield f"Read {files}." if result.workloads else f"Read {files}, and saw no workload."
        yield from _nodes(result.clusters)


def _nodes(clusters: Sequence[ClusterSummary]) -> Iterator[str]:
    # What joins no cluster may be judged against the pools of those that are named.
    named = {source for cluster in clusters if cluster.name for source in cluster.sources}
    known = [c for c in clusters if c.pools and (c.name or not named or set(c.sources) - named)]
    if not known:
        return
    pools: Counter[str] = Counter()
    for cluster in known:
        pools.update(cluster.pools)
    if len(known) == 1:
        origin = f" from {listed(known[0].sources, limit=2)}" if known[0].sources else ""
        owner = f" of {known[0].name}" if known[0].name else ""
        yield f"Nodes{owner}: {declarations(pools)}{origin} ({inventory(known[0].complete)})."
    else:
        names = listed((cluster.name for cluster in known if cluster.name), limit=3)
        spread = f"{counted(len(known), 'cluster')} ({names})"
        yield f"Nodes: {declarations(pools)} in {spread}; {_completeness(known)}."


def _completeness(clusters: Sequence[ClusterSummary]) -> str:
    complete = sum(cluster.complete for cluster in clusters)
    if complete in (0, len(clusters)):
        return f"each a {inventory(bool(complete))}"
    return f"{complete} with a complete inventory"


def _hidden(result: Result) -> Iterator[str]:
    shown = Counter(finding.severity for finding in result.findings)
    hidden = {
        severity: total - shown[severity]
        for severity, total in totals(result).items()
        if total > shown[severity]
    }
    if hidden:
        amount = listed(counted(number, severity) for severity, number in hidden.items())
        rules = ", ".join(f"{number:,} {rule}" for rule, number in _most_first(result.hidden))
        lowest = min(hidden, key=lambda severity: severity.rank)
        yield f"{amount} hidden ({rules}); show with --min-severity {lowest}."


def _set_aside(result: Result) -> Iterator[str]:
    counts = {
        "fixed": result.fixed,
        "ignored by comment": result.ignored,
        "accepted by the baseline": result.baselined,
    }
    parts = [f"{counted(number, 'finding')} {how}" for how, number in counts.items() if number]
    if accepted := len(result.coverage.accepted):
        parts.append(f"{counted(accepted, 'gap')} accepted by the config")
    if parts:
        yield f"{listed(parts)}."


def _fixable(findings: Sequence[Finding]) -> Iterator[str]:
    safety = Counter(finding.fix.safe for finding in findings if finding.fix)
    flags = {"--fix": safety[True], "--fix --unsafe-fixes": safety[False]}
    if parts := [f"{number:,} with {flag}" for flag, number in flags.items() if number]:
        yield f"Fixable: {', '.join(parts)}."


def _most_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
