"""GitLab's Code Quality report."""

from placement_lint.model.finding import Finding, Severity
from placement_lint.model.result import Result
from placement_lint.report.escaping import printable
from placement_lint.report.json import dumps
from placement_lint.report.wording.annotation import from_root

_SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "major", Severity.NOTE: "info"}


def format_result(result: Result) -> str:
    return dumps([_issue(finding, result.prefix) for finding in result.findings])


def _issue(finding: Finding, prefix: str) -> dict[str, object]:
    # A lone surrogate would make a strict parser refuse the whole report.
    path = from_root(finding.path, prefix).encode(errors="backslashreplace").decode()
    return {
        "description": printable(f"{finding.message} {finding.advice}".rstrip()),
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": _SEVERITIES[finding.severity],
        "location": {"path": path, "lines": {"begin": finding.line}},
    }
