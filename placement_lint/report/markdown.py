"""Markdown for GitHub's step summary and for a pull request comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from placement_lint.model.finding import Location
from placement_lint.model.prose import counted
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.report.escaping import clipped, inert, printable, printable_lines
from placement_lint.report.wording import coverage, plan, summary
from placement_lint.report.wording.causes import MOST_ROWS, Cause, Row, causes, more_rows
from placement_lint.report.wording.quoting import in_context

# A comment on GitHub holds 65,536 characters. Each part has a share, so that none crowds out the
# next, and the table of findings takes what is left.
_REPORT_BYTES = 64_000
_GAPS_BYTES = 8_000
_MOVES_BYTES = 12_000
_STATEMENTS_BYTES = 4_000
_DETAILS_BYTES = 20_000
_MOST_IN_DETAIL = 10
_LONGEST_TEXT = 1000

# An underscore inside a word and the `>` of an arrow are no markup, and read better unescaped.
_MARKUP = re.compile(r"[\\`*\[\]<&~$]|(?<!-)>|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(?:(?=#|[-+]+(?: |$))|\d+(?=[.)](?: |$)))")
# GitHub would link these, or notify someone, even behind a backslash. In a code span it does not.
_AUTOLINK = re.compile(r"@\w|://|www\.|#\d", re.IGNORECASE)


def format_result(result: Result) -> str:
    """The verdict, the coverage and who moves; then the findings, worst first."""
    blocks = [f"## placement-lint: {_text(summary.headline(result))}"]
    if outline := coverage.outline(result):
        blocks += _gaps(outline)
    if result.diff:
        blocks += _diff(result.diff)
    ending = list(_bullets(summary.statements(result), _STATEMENTS_BYTES))
    if result.findings:
        room = _REPORT_BYTES - sum(map(_size, (*blocks, *ending)))
        blocks += _findings(causes(summary.worst_first(result.findings)), room)
    return inert("\n\n".join((*blocks, "### This run", *ending))) + "\n"


def _gaps(outline: coverage.Outline) -> Iterator[str]:
    rows = _fitting(map(_step, outline.steps), _GAPS_BYTES)
    yield f"**{_text(outline.opening)}**"
    yield _table(("Gap", "Where and why", "To close it"), rows)
    yield from _cut(len(outline.steps) - len(rows), "row")
    if outline.closing:
        yield _text(outline.closing)


def _step(step: coverage.Step) -> str:
    return _row(_text(step.title), "<br>".join(map(_text, step.reasons())), _advice(step.remedy))


def _diff(diff: PlacementDiff) -> Iterator[str]:
    yield f"**{_text(plan.title(diff))}**"
    if steps := plan.steps(diff):
        rows = _fitting(map(_move, steps), _MOVES_BYTES)
        yield _table(("", "Workloads", "Pools", "Evictions"), rows)
        yield from _cut(sum(len(step.moves) for step in steps[len(rows) :]), "workload")
    yield from _bullets(plan.remarks(diff), _STATEMENTS_BYTES)


def _move(step: plan.Step) -> str:
    evictions = [*map(_text, step.evictions), *(f"at {_code(str(at))}" for at in step.causes)]
    workloads = "<br>".join(_victims(step.rows))
    return _row(_code(step.mark), workloads, _text(step.pools), "<br>".join(evictions))


def _victims(rows: Sequence[Row]) -> Iterator[str]:
    for place, label in rows[:MOST_ROWS]:
        yield f"{_text(label)} {_code(str(place))}".lstrip()
    if more := more_rows(rows):
        yield _text(more)


def _findings(found: Sequence[Cause], room: int) -> Iterator[str]:
    """The worst few with their source and remedy, and the rest as a table."""
    details = _fitting(map(_detail, found[:_MOST_IN_DETAIL]), _DETAILS_BYTES)
    rest = found[len(details) :]
    rows = _fitting(map(_brief, rest), room - sum(map(_size, details)))
    yield "### Findings"
    yield from details
    if rest:
        yield f"#### {counted(_count(rest), 'more finding')}"
        yield _table(("Severity", "Rule", "Where", "Message"), rows)
    yield from _cut(_count(rest[len(rows) :]), "finding")


def _count(found: Iterable[Cause]) -> int:
    return sum(len(cause.findings) for cause in found)


def _detail(cause: Cause) -> str:
    finding = cause.lead
    where = f"at {_code(str(cause.primary))}" if cause.primary else f"in {len(cause.rows):,} places"
    blocks = [
        f"#### {finding.severity} {_code(finding.rule)} {where}",
        _text(cause.message),
        _source(cause.primary) if cause.primary else "",
    ]
    for place in cause.related:
        label = place.message and f": {_text(place.message)}"
        blocks += [f"See {_code(str(place))}{label}", _source(place)]
    blocks += [
        "\n".join(f"- {victim}" for victim in _victims(cause.rows)),
        finding.advice and f"**Remedy:** {_advice(finding.advice)}",
        _fenced(printable_lines(finding.snippet)),
        _text(cause.fix_hint),
    ]
    return "\n\n".join(filter(None, blocks))


def _brief(cause: Cause) -> str:
    finding, others = cause.lead, len(cause.findings) - 1
    where = _code(str(finding.location)) + (f" and {others:,} more" if others else "")
    return _row(finding.severity, _code(finding.rule), where, _text(cause.message))


def _source(place: Location) -> str:
    return _fenced("\n".join(line.before + line.marked + line.after for line in in_context(place)))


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
        room -= _size(piece)
        if room < 0:
            break
        kept.append(piece)
    return kept


def _size(block: str) -> int:
    return len(inert(block).encode()) + len("\n\n")


def _cut(number: int, noun: str) -> Iterator[str]:
    if number:
        yield (
            f"**{counted(number, noun)} cut** to fit a pull request comment. "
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


def _advice(text: str) -> str:
    """A remedy has its commands and its config between backticks."""
    parts = re.split(r"(?<!\S)`([^`]+)`(?=[.,;:]?(?: |$))", clipped(text, _LONGEST_TEXT))
    shown = (_code(part) if index % 2 else _text(part) for index, part in enumerate(parts) if part)
    return re.sub(r"(?<=`) (?=[.,;:](?: |$))", "", " ".join(shown))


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
