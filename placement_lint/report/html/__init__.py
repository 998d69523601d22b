"""Pages that are one file each and need no network.

Findings and gaps are markup, so they can be read without scripts. Workloads and pools are data,
of which the scripts draw the part that is in view.
"""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib.resources import files
from typing import NamedTuple

import jinja2

from placement_lint.model.explanation import Explanation
from placement_lint.model.finding import Severity
from placement_lint.model.prose import counted
from placement_lint.model.provenance import Provenance
from placement_lint.model.result import Result
from placement_lint.model.version import VERSION
from placement_lint.report.escaping import printable
from placement_lint.report.html.placement import Placements
from placement_lint.report.wording import coverage, plan, quoting, summary, verdicts
from placement_lint.report.wording.causes import Cause, causes

_STYLES = ("page", "tables", "findings", "placement", "print")
_SCRIPTS = ("elements", "address", "findings", "workloads", "matrix", "pools", "page")


class _RuleGroup(NamedTuple):
    rule: str
    summary: str
    causes: list[Cause]

    @property
    def severity(self) -> Severity:
        return self.causes[0].lead.severity

    @property
    def size(self) -> int:
        return sum(len(cause.findings) for cause in self.causes)


def format_result(result: Result) -> str:
    explanation = result.explanation or Explanation(())
    return _render(
        "audit.html",
        explanation,
        Placements(explanation, result.findings),
        result=result,
        shown=Counter(finding.severity for finding in result.findings),
        groups=_rule_groups(result),
        unsure=sum(verdicts.overall(each) == "unknown" for each in explanation.workloads),
        open_steps=coverage.steps(coverage.unaccepted(result.coverage), result.coverage.failing),
        gap_kinds=Counter(gap.kind for gap in coverage.unaccepted(result.coverage)).most_common(),
    )


def format_explanation(explanation: Explanation) -> str:
    return _render("explain.html", explanation, Placements(explanation))


def _rule_groups(result: Result) -> list[_RuleGroup]:
    """The worst first, and of those the causes with the most victims."""
    summaries = {page.id: " ".join(page.summary.split()) for page in result.rules}
    by_rule = defaultdict(list)
    for cause in sorted(causes(result.findings), key=_gravity):
        by_rule[cause.lead.rule].append(cause)
    groups = (_RuleGroup(rule, summaries.get(rule, ""), found) for rule, found in by_rule.items())
    return sorted(groups, key=lambda group: (-group.severity.rank, group.rule))


def _gravity(cause: Cause) -> tuple[int, int]:
    return -cause.lead.severity.rank, -len(cause.findings)


def _render(name: str, explanation: Explanation, placements: Placements, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: _read(f"templates/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalize,
    )
    environment.globals.update(counted=counted, link=_linker(explanation.provenance))
    environment.globals.update(
        coverage=coverage, plan=plan, quoting=quoting, summary=summary, verdicts=verdicts
    )
    style = "".join(_read(f"styles/{part}.css") for part in _STYLES)
    script = '"use strict";\n' + "\n".join(_read(f"scripts/{part}.js") for part in _SCRIPTS)
    # Should text ever get past the escaping, the browser still runs and loads nothing else.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    values.update(explanation=explanation, placements=placements, version=VERSION)
    page = environment.get_template(name)
    return page.render(values, style=style, script=script, policy=policy) + "\n"


def _linker(provenance: Provenance | None) -> Callable[[str | None, int | None], str]:
    return provenance.link if provenance else lambda path, line: ""


def _finalize(value: object) -> object:
    """Autoescape leaves controls and bidi overrides alone. What is already markup is our own."""
    return value if hasattr(value, "__html__") else printable(str(value))


def _read(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
