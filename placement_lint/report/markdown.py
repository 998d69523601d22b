"""Markdown for GitHub's step summary and for a pull request comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from placement_lint.model.finding import Finding, Location
from placement_lint.model.prose import counted
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.report.escaping import clipped, inert, printable, printable_lines
from placement_lint.report.wording import plan, summary
from placement_lint.report.wording.quoting import quotes

# GitHub drops a step summary above 1 MiB. These shares leave room for the headings.
_SUMMARY_BYTES = 50_000
_MOVES_BYTES = 150_000
_REMARKS_BYTES = 50_000
_DETAILS_BYTES = 30_000
_TABLE_BYTES = 750_000
_MOST_IN_DETAIL = 20
_LONGEST_TEXT = 2000

# An underscore inside a word and the `>` of an arrow are no markup, and read better unescaped.
_MARKUP = re.compile(r"[\\`*\[\]<&~$]|(?<!-)>|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(?:(?=#|[-+]+(?: |$))|\d+(?=[.)](?: |$)))")
# GitHub would link these, or notify someone, even behind a backslash. In a code span it does not.
_AUTOLINK = re.compile(r"@\w|://|www\.|#\d", re.IGNORECASE)


def format_result(result: Result) -> str:
    """The summary comes first, so that it survives where the report is cut for a comment."""
    blocks = [f"## placement-lint: {_text(summary.headline(result))}"]
    blocks += _bullets(summary.statements(result), _SUMMARY_BYTES)
    if result.diff:
        blocks += _diff(result.diff)
    if result.findings:
        blocks += _findings(summary.worst_first(result.findings))
    return inert("\n\n".join(blocks)) + "\n"


def _diff(diff: PlacementDiff) -> Iterator[str]:
    yield f"**{_text(plan.title(diff))}**"
    if diff.moves:
        rows = _fitting(map(_move, plan.steps(diff)), _MOVES_BYTES)
        yield _table(("", "Workload", "Pools", "Replicas", "Evictions"), rows)
        yield from _cut(len(diff.moves) - len(rows), "workload")
    yield from _bullets(plan.remarks(diff), _REMARKS_BYTES)


def _move(step: plan.Step) -> str:
    workload = _text(step.workload + (step.context and f" ({step.context})"))
    changes = (_text(text) for text in (step.pools, step.replicas, "; ".join(step.evictions)))
    return _row(_code(step.mark), f"{workload} {_code(str(step.location))}", *changes)


def _findings(findings: Sequence[Finding]) -> Iterator[str]:
    """The worst few with their source and remedy, and the rest as a table."""
    details = _fitting(map(_detail, findings[:_MOST_IN_DETAIL]), _DETAILS_BYTES)
    rest = findings[len(details) :]
    rows = _fitting(map(_brief, rest), _TABLE_BYTES)
    yield "### Findings"
    extent = "Findings are" if len(rows) < len(rest) else "Every finding is"
    yield f"{extent} listed here, worst first, also beyond GitHub's limit on annotations."
    yield from details
    if rest:
        yield f"#### {counted(len(rest), 'more finding')}"
        yield _table(("Severity", "Rule", "Where", "Message"), rows)
    yield from _cut(len(rest) - len(rows), "finding")


def _detail(finding: Finding) -> str:
    blocks = [
        f"#### {finding.severity} {_code(finding.rule)} at {_code(str(finding.location))}",
        _text(finding.message),
        _source(finding.location),
    ]
    for place in finding.related:
        label = place.message and f": {_text(place.message)}"
        blocks += [f"See {_code(str(place))}{label}", _source(place)]
    blocks += [
        finding.advice and f"**Remedy:** {_text(finding.advice)}",
        _fenced(printable_lines(finding.snippet)),
        _text(summary.fix_hint(finding)),
    ]
    return "\n\n".join(filter(None, blocks))


def _brief(finding: Finding) -> str:
    where = _code(str(finding.location))
    return _row(finding.severity, _code(finding.rule), where, _text(finding.message))


def _source(place: Location) -> str:
    return _fenced("\n".join(line.before + line.marked + line.after for line in quotes(place)))


def _bullets(statements: Iterable[summary.Statement], room: int) -> Iterator[str]:
    lines = []
    for text, details in statements:
        lines += [f"- {_text(text)}", *(f"  - {_text(detail)}" for detail in details)]
    if kept := _fitting(lines, room):
        yield "\n".join(kept)
    yield from _cut(len(lines) - len(kept), "line")


def _fitting(pieces: Iterable[str], room: int) -> list[str]:
    """As many of the first pieces as fit in `room` bytes."""
    kept = []
    for piece in pieces:
        room -= len(inert(piece).encode()) + len("\n\n")
        if room < 0:
            break
        kept.append(piece)
    return kept


def _cut(number: int, noun: str) -> Iterator[str]:
    if number:
        yield (
            f"**{counted(number, noun)} cut** to keep this report under 1 MiB. "
            "The JSON and HTML reports have everything."
        )


def _table(headings: Sequence[str], rows: Iterable[str]) -> str:
    return "\n".join((_row(*headings), _row(*["---"] * len(headings)), *rows))


def _row(*cells: str) -> str:
    # A bar ends a cell even inside a code span, so it is escaped here rather than in `_text`.
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _text(text: str) -> str:
    """Text that renders as it is written, on one line."""
    words = clipped(printable(text), _LONGEST_TEXT).strip().split(" ")
    shown = (
        _code(word) if _AUTOLINK.search(word) else _MARKUP.sub(r"\\\g<0>", word) for word in words
    )
    return _BLOCK_START.sub(r"\g<0>\\", " ".join(shown))


def _code(text: str) -> str:
    shown = clipped(printable(text), _LONGEST_TEXT)
    fence = _fence(shown, 1)
    return f"{fence} {shown} {fence}" if "`" in shown else f"{fence}{shown}{fence}"


def _fenced(yaml: str) -> str:
    fence = _fence(yaml, 3)
    return yaml and f"{fence}yaml\n{yaml}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    """More backticks than the text has in a row, so that it cannot close the fence."""
    return "`" * max(shortest, *(len(run) + 1 for run in re.findall("`*", text)))
