from collections.abc import Iterator

from placement_lint.rule_api import Problem, Severity, UnreadValue, rule


@rule("unread-value", on=UnreadValue)
def check(value: UnreadValue) -> Iterator[Problem]:
    idle = "" if value.enabled else " Its component is switched off."
    chart = "the chart" if value.chart == "." else f"the chart {value.chart}"
    yield Problem(
        value.at,
        f"{value.at.dotted} reaches nothing that {chart} renders, so it has no "
        f"effect on where pods run.{idle}",
        "Move it to a key that the templates read, have a template read it, or remove it.",
        Severity.WARNING if value.enabled else Severity.NOTE,
    )
