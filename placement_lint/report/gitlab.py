"""GitLab's Code Quality report."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.result import Result
from placement_lint.report.escaping import printable
from placement_lint.report.json import dumps
from placement_lint.report.wording import annotation, coverage

_SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "major", Severity.NOTE: "info"}

_Issue = dict[str, object]


def format_result(result: Result) -> str:
    return dumps([*(_finding(each, result.prefix) for each in result.findings), *_gaps(result)])


def _finding(finding: Finding, prefix: str) -> _Issue:
    return {
        "description": printable(f"{finding.message} {finding.advice}".rstrip()),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": _SEVERITIES[finding.severity],
        "location": _location(annotation.from_root(finding.path, prefix), finding.line),
    }


def _gaps(result: Result) -> Iterator[_Issue]:
    """The format has only issues in files, so a gap with no file is there only if it fails."""
    failing, copies = set(result.coverage.failing), Counter[str]()
    for gap in coverage.unaccepted(result.coverage):
        if gap.path or gap in failing:
            path = annotation.from_root(gap.path or ".", result.prefix)
            key = ascii((gap.kind, path, gap.reason))
            copies[key] += 1
            yield {
                "description": annotation.not_judged(gap),
                "check_name": annotation.gap_id(gap),
                "fingerprint": hashlib.sha256(f"{key}{copies[key]}".encode()).hexdigest()[:16],
                "severity": "major" if gap in failing else "info",
                "location": _location(path, gap.line or 1),
            }


def _location(path: str, line: int) -> dict[str, object]:
    # A lone surrogate would make a strict parser refuse the whole report.
    return {"path": path.encode(errors="backslashreplace").decode(), "lines": {"begin": line}}
