from collections.abc import Iterator

from placement_lint.rule_api import Problem, Severity, UnreadValue, rule
from placement_lint.rule_api.advice import listed


@rule("unread-value", on=UnreadValue)
def check(value: UnreadValue) -> Iterator[Problem]:
    idle = "" if value.enabled else " Its component is switched off."
    idle += " The pods tolerate as much already." if value.is_leftover else ""
    chart = "the chart" if value.chart == "." else f"the chart {value.chart}"
    if value.effect:
        yield Problem(
            value.at,
            f"{value.key} cannot be used as it is written: {chart} {value.effect}.",
            "Write it in the shape that the chart's values.yaml shows.",
        )
        return
    remedy = "Move it to a key that the templates read, or remove it."
    if len(value.near) == 1:
        remedy = f"Did you mean {value.near[0]}? The chart reads that."
    elif value.near:
        remedy = f"Move it to the keys that the chart reads: {listed(value.near, limit=8)}."
    elif value.dependencies:
        names = listed(value.dependencies, limit=8)
        remedy = f"A dependency gets only the values under its own name: {names}. {remedy}"
    yield Problem(
        value.at,
        f"{value.key} reaches nothing that {chart} renders, so it has no effect on where pods "
        f"run.{idle}",
        remedy,
        Severity.NOTE if idle else Severity.WARNING,
    )
