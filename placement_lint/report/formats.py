"""The formats by name. Every report ends in a newline and can be encoded as UTF-8."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from placement_lint.model.explanation import Explanation
from placement_lint.model.result import Result, RulePage

CHECK_FORMATS = (
    "text",
    "concise",
    "json",
    "sarif",
    "github",
    "gitlab",
    "junit",
    "markdown",
    "html",
)
EXPLAIN_FORMATS = ("text", "json", "html")
RULES_FORMATS = ("text", "json")


def format_result(name: str, result: Result, color: bool = False, quiet: bool = False) -> str:
    """`quiet` leaves out the summary of the two formats that are logs."""
    if name == "text":
        from placement_lint.report.text import check

        return check.format_result(result, color, quiet)
    if name == "github":
        return str(_module(name).format_result(result, quiet))
    return str(_module(name).format_result(result))


def format_explanation(name: str, explanation: Explanation, color: bool = False) -> str:
    if name == "text":
        from placement_lint.report.text import explain

        return explain.format_explanation(explanation, color)
    return str(_module(name).format_explanation(explanation))


def format_rules(name: str, pages: Sequence[RulePage], color: bool = False) -> str:
    """The list of rules."""
    if name == "text":
        from placement_lint.report.text import rules

        return rules.format_rules(pages, color)
    return str(_module(name).format_rules(pages))


def format_page(page: RulePage, color: bool = False) -> str:
    """One rule's page: laid out for a terminal with `color`, else the Markdown as it is written."""
    from placement_lint.report.text import rules

    return rules.format_page(page, color)


def _module(name: str) -> ModuleType:
    """Imported only now, since some formats' libraries take longer to load than a small run."""
    return import_module(f"placement_lint.report.{name}")
