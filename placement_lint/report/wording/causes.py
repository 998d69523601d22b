"""Findings by cause, so that people read of each cause once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from placement_lint.model.finding import Finding, Location, Severity

MOST_ROWS = 12
"""How long a table of victims may be in a report that cannot fold it."""

_MOST_QUOTED = 8
_QUOTED_OF_MANY = 2


class Row(NamedTuple):
    """A line of a table: a place, and who or what is there."""

    place: Location
    label: str


class Cause(NamedTuple):
    """One finding, or several that say the same of different workloads."""

    findings: Sequence[Finding]
    message: str
    primary: Location | None
    """The entry to edit. Several findings have theirs in `rows`."""
    related: Sequence[Location]
    rows: Sequence[Row]

    @property
    def lead(self) -> Finding:
        """Its rule, severity and remedy are those of all."""
        return self.findings[0]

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
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for index, finding in enumerate(findings):
        shared = next((p for p in finding.related if cited[finding.rule, p] > 1), None)
        said = finding.predicate or finding.message, finding.advice, finding.snippet
        is_apart = shared is None and finding.severity is not Severity.NOTE
        groups[index if is_apart else (finding.rule, finding.severity, said, shared)].append(
            finding
        )
    return [_alone(group[0]) if len(group) == 1 else _together(group) for group in groups.values()]


def _alone(finding: Finding) -> Cause:
    """A changed line's finding has a related place for each of its victims."""
    related = finding.related
    quoted = len(related) if len(related) <= _MOST_QUOTED else _QUOTED_OF_MANY
    rows = [Row(place, place.message) for place in related[quoted:]]
    return Cause([finding], finding.message, finding.location, related[:quoted], rows)


def _together(findings: Sequence[Finding]) -> Cause:
    lead, number = findings[0], f"{len(findings):,}"
    message = f"Each of {number} workloads {lead.predicate}" if lead.predicate else lead.message
    common = [place for place in lead.related if all(place in f.related for f in findings)]
    return Cause(findings, message, None, common, [Row(f.location, _who(f)) for f in findings])


def _who(finding: Finding) -> str:
    first, *others = finding.renderings or ("",)
    where = f"{first} and {len(others):,} more" if others else first
    return " ".join(filter(None, (finding.subject, where and f"({where})")))


def more_rows(rows: Sequence[object]) -> str:
    """What follows a table that was cut."""
    cut = len(rows) - MOST_ROWS
    return f"and {cut:,} more; --format json lists them all" if cut > 0 else ""
