"""Workflow commands, which GitHub Actions turns into annotations."""

import re
from collections import Counter

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.result import Result
from placement_lint.report.escaping import clipped, inert, printable
from placement_lint.report.text.check import write_ending
from placement_lint.report.text.terminal import Screen
from placement_lint.report.wording import annotation, summary

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_LONGEST_MESSAGE = 4096
_MOST_PER_LEVEL = 10

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = {**_MESSAGE_ESCAPES, **str.maketrans({":": "%3A", ",": "%2C"})}
_WITHIN_A_LINE = re.compile(r"[^\r\n]+")


def format_result(result: Result) -> str:
    """One command for each finding, worst first since GitHub keeps the first few."""
    commands = [_command(each, result.prefix) for each in summary.worst_first(result.findings)]
    ending = Screen()
    write_ending(ending, result)
    levels = Counter(finding.severity for finding in result.findings)
    if dropped := sum(max(number - _MOST_PER_LEVEL, 0) for number in levels.values()):
        ending.write(
            f"GitHub shows {_MOST_PER_LEVEL} annotations of each level, and so leaves out "
            f"{dropped:,}. This log and the Markdown report have them."
        )
    return "".join(commands) + str(ending)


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
    settings = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{_COMMANDS[finding.severity]} {settings}::{_message(finding, prefix)}\n"


def _message(finding: Finding, prefix: str) -> str:
    related = (
        annotation.labelled(place, f"See {annotation.line_from_root(place, prefix)}")
        for place in finding.related
    )
    text = "\n".join((*annotation.message_with_remedy(finding), *related))
    return clipped(inert(text), _LONGEST_MESSAGE).translate(_MESSAGE_ESCAPES)


def _property(value: str) -> str:
    """Line breaks have an encoding of their own here, so a path that holds one stays exact."""
    shown = _WITHIN_A_LINE.sub(lambda part: printable(part[0]), value)
    return inert(shown.translate(_PROPERTY_ESCAPES))
