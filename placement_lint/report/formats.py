"""The formats by name. Each is imported when it is asked for, since some libraries load slowly."""

from collections.abc import Sequence

from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import Explanation
from placement_lint.model.prose import listed
from placement_lint.model.result import Result, RulePage

CHECK_FORMATS = ("text", "json", "sarif", "github", "gitlab", "markdown", "html")
EXPLAIN_FORMATS = ("text", "json", "html")
RULES_FORMATS = ("text", "json")


def format_result(name: str, result: Result, color: bool = False) -> str:
    """A check's report. Like every report, it ends in a newline and can be encoded as UTF-8."""
    match name:
        case "text":
            from placement_lint.report import text

            return text.format_result(result, color)
        case "json":
            from placement_lint.report.json import format_result as render
        case "sarif":
            from placement_lint.report.sarif import format_result as render
        case "github":
            from placement_lint.report.github import format_result as render
        case "gitlab":
            from placement_lint.report.gitlab import format_result as render
        case "markdown":
            from placement_lint.report.markdown import format_result as render
        case "html":
            from placement_lint.report.html import format_result as render
        case _:
            raise _unknown(name, CHECK_FORMATS)
    return render(result)


def format_explanation(name: str, explanation: Explanation, color: bool = False) -> str:
    match name:
        case "text":
            from placement_lint.report import text_explain

            return text_explain.format_explanation(explanation, color)
        case "json":
            from placement_lint.report.json import format_explanation as render
        case "html":
            from placement_lint.report.html import format_explanation as render
        case _:
            raise _unknown(name, EXPLAIN_FORMATS)
    return render(explanation)


def format_rules(name: str, pages: Sequence[RulePage], color: bool = False) -> str:
    """The list of rules."""
    match name:
        case "text":
            from placement_lint.report import text_rules

            return text_rules.format_rules(pages, color)
        case "json":
            from placement_lint.report import json

            return json.format_rules(pages)
        case _:
            raise _unknown(name, RULES_FORMATS)


def format_page(page: RulePage, color: bool = False) -> str:
    """One rule's page: laid out for a terminal with `color`, else the Markdown as it is written."""
    from placement_lint.report import text_rules

    return text_rules.format_page(page, color)


def _unknown(name: str, choices: Sequence[str]) -> PlacementLintError:
    return PlacementLintError(f"unknown format {name!r}: use {listed(choices, 'or', len(choices))}")
