"""Findings by cause, so that people read of each cause once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from placement_lint.model.finding import Finding, Location, Severity
from placement_lint.model.prose import counted

MOST_ROWS = 12
"""How long a table of victims may be in a report that cannot fold it."""

_MOST_QUOTED = 8
_QUOTED_OF_MANY = 2


class Row(NamedTuple):
    """A line of a table: a place, and who or what is there."""

    place: Location
    label: str


class Cause(NamedTuple):
    """One finding, or several that one taint, pool or changed line has brought about."""

    findings: Sequence[Finding]
    message: str
    primary: Location | None
    """The entry to edit, if it is the same for all."""
    related: Sequence[Location]
    rows: Sequence[Row]
    """For several findings, one for each."""

    @property
    def lead(self) -> Finding:
        """Its rule and severity are those of all, and its remedy is the one shown."""
        return self.findings[0]

    @property
    def clusters(self) -> list[str]:
        return sorted({name for finding in self.findings for name in finding.clusters})

    @property
    def fix_hint(self) -> str:
        fixes = [finding.fix for finding in self.findings if finding.fix]
        if not fixes:
            return ""
        some = "" if len(fixes) == len(self.findings) else f" for {len(fixes):,} of them"
        if all(fix.safe for fix in fixes):
            return f"--fix corrects this{some}."
        return f"--fix --unsafe-fixes makes this change{some}; review it."


def causes(findings: Iterable[Finding]) -> list[Cause]:
    """In the order of each cause's first finding.

    Errors and warnings go together only where they point to the same place, such as a taint: a
    mistake that was made twice is two causes. Notes are patterns, and go together when alike.
    """
    findings = list(findings)
    cited = Counter((f.rule, place) for f in findings for place in f.related)
    standing = Counter((f.rule, f.location.span) for f in findings if f.subject)

    def key(finding: Finding) -> Hashable:
        if finding.subject and standing[finding.rule, finding.location.span] > 1:
            return finding.location.span
        shared = next((p for p in finding.related if cited[finding.rule, p] > 1), None)
        if shared is None and finding.severity is not Severity.NOTE:
            return id(finding)
        return finding.predicate or finding.message, finding.advice, finding.snippet, shared

    groups = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.severity, key(finding)].append(finding)
    return [_alone(group[0]) if len(group) == 1 else _together(group) for group in groups.values()]


def _alone(finding: Finding) -> Cause:
    """A changed line's finding has a related place for each of its victims."""
    related = finding.related
    quoted = len(related) if len(related) <= _MOST_QUOTED else _QUOTED_OF_MANY
    rows = [Row(place, place.message) for place in related[quoted:]]
    return Cause([finding], finding.message, finding.location, related[:quoted], rows)


def _together(findings: Sequence[Finding]) -> Cause:
    lead = findings[0]
    common = [place for place in lead.related if all(place in f.related for f in findings)]
    if all(finding.location.span == lead.location.span for finding in findings):
        return _of_one_line(findings, common)
    each = f"Each of {len(findings):,} workloads {lead.predicate}"
    rows = [Row(finding.location, _who(finding)) for finding in findings]
    return Cause(findings, each if lead.predicate else lead.message, None, common, rows)


def _of_one_line(findings: Sequence[Finding], common: Sequence[Location]) -> Cause:
    """Under `--since` a finding stands at the changed line, and first relates its victim."""
    lead, others = findings[0], counted(len(findings) - 1, "more workload")
    rows = [Row(next(iter(f.related), f.location), _who(f)) for f in findings]
    return Cause(
        findings, f"{lead.message} This line also affects {others}.", lead.location, common, rows
    )


def _who(finding: Finding) -> str:
    first, *others = finding.renderings or ("",)
    where = f"{first} and {len(others):,} more" if others else first
    return " ".join(filter(None, (finding.subject, where and f"({where})")))


def more_rows(rows: Sequence[object]) -> str:
    """What follows a table that was cut."""
    cut = len(rows) - MOST_ROWS
    return f"and {cut:,} more; --format json lists them all" if cut > 0 else ""
