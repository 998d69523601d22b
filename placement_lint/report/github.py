"""Workflow commands, which GitHub Actions turns into annotations."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.gap import Gap
from placement_lint.model.result import Result
from placement_lint.report.escaping import clipped, inert, printable
from placement_lint.report.text.check import format_summary
from placement_lint.report.wording import annotation
from placement_lint.report.wording.causes import causes

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_LONGEST_MESSAGE = 4096
_MOST_PER_LEVEL = 10

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = {**_MESSAGE_ESCAPES, **str.maketrans({":": "%3A", ",": "%2C"})}
_WITHIN_A_LINE = re.compile(r"[^\r\n]+")


def format_result(result: Result, quiet: bool = False) -> str:
    """One command for each finding and each gap that fails the run, and then the summary."""
    failing = result.coverage.failing if result.failed else ()
    commands = [_command(finding, result.prefix) for finding in _by_worth(result.findings)]
    commands += (_gap_command(gap, result.prefix) for gap in failing)
    ending = format_summary(result, quiet=quiet)
    levels = Counter(finding.severity for finding in result.findings)
    levels[Severity.ERROR] += len(failing)
    if dropped := sum(max(number - _MOST_PER_LEVEL, 0) for number in levels.values()):
        ending += (
            f"GitHub shows {_MOST_PER_LEVEL} annotations of each level, and so leaves out "
            f"{dropped:,}. This log and the Markdown report have them.\n"
        )
    return "".join(commands) + ending


def _by_worth(findings: Iterable[Finding]) -> list[Finding]:
    """GitHub keeps the first few: the worst lead, and each cause's first before any second."""
    turns = [pair for cause in causes(findings) for pair in enumerate(cause.findings)]
    return [finding for _, finding in sorted(turns, key=lambda t: (-t[1].severity.rank, t[0]))]


def _gap_command(gap: Gap, prefix: str) -> str:
    place = (
        {"file": annotation.from_root(gap.path, prefix), "line": gap.line or 1} if gap.path else {}
    )
    return _line("error", {**place, "title": annotation.gap_id(gap)}, [annotation.not_judged(gap)])


def _command(finding: Finding, prefix: str) -> str:
    place = finding.location
    properties: dict[str, str | int] = {
        "file": annotation.from_root(place.path, prefix),
        "line": place.line,
        "endLine": place.end_line,
    }
    if place.line == place.end_line:
        properties |= {"col": place.column, "endColumn": place.end_column}
    properties["title"] = finding.rule
    paragraphs = annotation.paragraphs(finding, prefix)
    return _line(_COMMANDS[finding.severity], properties, paragraphs)


def _line(command: str, properties: Mapping[str, object], paragraphs: Iterable[str]) -> str:
    settings = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    message = clipped(inert("\n".join(paragraphs)), _LONGEST_MESSAGE).translate(_MESSAGE_ESCAPES)
    return f"::{command} {settings}::{message}\n"


def _property(value: str) -> str:
    """Line breaks have an encoding of their own here, so a path that holds one stays exact."""
    shown = _WITHIN_A_LINE.sub(lambda part: printable(part[0]), value)
    return inert(shown.translate(_PROPERTY_ESCAPES))
