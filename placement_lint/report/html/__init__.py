"""Pages that are one file each and need no network."""

import base64
import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

import jinja2

from placement_lint.model.explanation import Explanation
from placement_lint.model.finding import Finding, Severity
from placement_lint.model.prose import counted
from placement_lint.model.result import Result
from placement_lint.model.version import VERSION
from placement_lint.report.escaping import printable
from placement_lint.report.html.matrix import matrices
from placement_lint.report.wording import causes, coverage, plan, quoting, summary, verdicts

# Beyond this many findings the rules are folded: the page reads as an overview, and stays quick.
_MOST_UNFOLDED = 200


class _RuleGroup(NamedTuple):
    rule: str
    summary: str
    severity: Severity
    size: int
    folders: list[tuple[str, list[Finding]]]


def format_result(result: Result) -> str:
    return _render(
        "audit.html",
        result=result,
        shown=Counter(finding.severity for finding in result.findings),
        groups=_rule_groups(result),
        most_unfolded=_MOST_UNFOLDED,
        matrices=matrices(result.explanation.workloads if result.explanation else ()),
    )


def format_explanation(explanation: Explanation) -> str:
    return _render(
        "explain.html", explanation=explanation, matrices=matrices(explanation.workloads)
    )


def _rule_groups(result: Result) -> list[_RuleGroup]:
    """Rules with the worst findings first."""
    summaries = {page.id: " ".join(page.summary.split()) for page in result.rules}
    by_rule = defaultdict(list)
    for finding in result.findings:
        by_rule[finding.rule].append(finding)
    groups = [
        _RuleGroup(
            rule,
            summaries.get(rule, ""),
            summary.worst_first(findings)[0].severity,
            len(findings),
            _by_folder(findings),
        )
        for rule, findings in by_rule.items()
    ]
    return sorted(groups, key=lambda group: (-group.severity.rank, group.rule))


def _by_folder(findings: Iterable[Finding]) -> list[tuple[str, list[Finding]]]:
    folders = defaultdict(list)
    for finding in findings:
        folders[posixpath.dirname(finding.path) or "."].append(finding)
    return sorted(folders.items())


def _render(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    environment.globals.update(
        fix_hint=lambda finding: causes.causes([finding])[0].fix_hint,
        counted=counted,
        plan=plan,
        quoting=quoting,
        coverage=coverage,
        summary=summary,
        verdicts=verdicts,
    )
    style, script = _read("page.css"), _read("page.js")
    # Should text ever get past the escaping, the browser still runs and loads nothing else.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    page = environment.get_template(template)
    return page.render(values, style=style, script=script, policy=policy, version=VERSION) + "\n"


def _finalize(value: object) -> object:
    """Autoescape leaves controls and bidi overrides alone. What is already markup is our own."""
    return value if hasattr(value, "__html__") else printable(str(value))


def _read(name: str) -> str:
    return (files(__name__) / "templates" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
