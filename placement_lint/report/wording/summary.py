"""The sentences that sum up a run, for every format that people read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.gap import Skipped
from placement_lint.model.prose import counted, listed
from placement_lint.model.result import ClusterSummary, Result

WORST_FIRST = (Severity.ERROR, Severity.WARNING, Severity.NOTE)

_MOST_SKIP_KINDS = 6
_NO_NODES = (
    "No nodes are known. To also find pods that no node takes, give --nodes a pool file or the "
    "output of `kubectl get nodes -o yaml`."
)


class Statement(NamedTuple):
    text: str
    details: tuple[str, ...] = ()


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.severity.rank)


def totals(result: Result) -> dict[Severity, int]:
    """Findings by severity, hidden ones included."""
    return dict(zip(WORST_FIRST, (result.errors, result.warnings, result.notes), strict=True))


def headline(result: Result) -> str:
    since = f" since {result.diff.base}" if result.diff else ""
    new = "new " if result.diff else ""
    counts = totals(result)
    counts[Severity.NOTE] = sum(finding.severity is Severity.NOTE for finding in result.findings)
    found = [counted(number, new + severity) for severity, number in counts.items() if number]
    if not result.manifests and not result.diff:
        return f"Found {listed([*found, 'no manifests'])}."
    return f"Found {listed(found)}{since}." if found else f"No {new}errors or warnings{since}."


def statements(result: Result) -> list[Statement]:
    """What follows the headline: what was checked, what was not, and what is not shown."""
    return [
        *map(Statement, _checked(result)),
        *skips(result.skipped),
        *map(Statement, (*_hidden(result), *_set_aside(result), *_fixable(result.findings))),
        *map(Statement, result.notices),
    ]


def fix_hint(finding: Finding) -> str:
    if finding.fix is None:
        return ""
    if finding.fix.safe:
        return "--fix corrects this."
    return "--fix --unsafe-fixes makes this change; review it."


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


def _checked(result: Result) -> Iterator[str]:
    files = counted(result.files, "file")
    if result.diff and not result.files:
        yield "No file that bears on placement has changed."
    elif not result.files and not result.manifests:
        yield "There were no YAML or JSON files to read, besides any vendored or ignored ones."
    elif not result.manifests:
        yield f"Read {files}, and saw no Kubernetes object and no placement field."
    else:
        yield f"Checked {counted(result.workloads, 'workload')} in {files}."
        yield from _nodes(result.clusters)


def _nodes(clusters: Sequence[ClusterSummary]) -> Iterator[str]:
    known = [cluster for cluster in clusters if cluster.pools]
    if not known:
        yield _NO_NODES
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
    if bare := [cluster for cluster in clusters if cluster.workloads and not cluster.pools]:
        workloads = counted(sum(cluster.workloads for cluster in bare), "workload")
        names = listed((cluster.name or "no known cluster" for cluster in bare), limit=3)
        yield f"Judged without nodes: {workloads} in {names}."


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
    if parts := [f"{counted(number, 'finding')} {how}" for how, number in counts.items() if number]:
        yield f"{listed(parts)}."


def _fixable(findings: Sequence[Finding]) -> Iterator[str]:
    safety = Counter(finding.fix.safe for finding in findings if finding.fix)
    flags = {"--fix": safety[True], "--fix --unsafe-fixes": safety[False]}
    if parts := [f"{number:,} with {flag}" for flag, number in flags.items() if number]:
        yield f"Fixable: {', '.join(parts)}."


def _most_first(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
