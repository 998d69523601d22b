"""`explain` for a terminal."""

from placement_lint.model.explanation import (
    Explanation,
    Outcome,
    WorkloadExplanation,
    replicas_together,
)
from placement_lint.model.prose import listed, sentence
from placement_lint.report.text import what_if
from placement_lint.report.text.check import write_statements
from placement_lint.report.text.terminal import Screen, Style
from placement_lint.report.wording import summary, verdicts

_OUTCOME_STYLES: dict[Outcome, Style] = {
    "schedules": Style.GREEN,
    "stays": Style.GREEN,
    "unknown": Style.YELLOW,
    "blocked": Style.RED,
    "evicted": Style.RED,
}
_INDENT = " " * len("  SCHEDULES  ")


def format_explanation(explanation: Explanation, color: bool = False) -> str:
    screen = Screen(color)
    if explanation.outage:
        what_if.write_outage(screen, explanation.outage)
        screen.gap()
    for pool in explanation.pools:
        what_if.write_pool(screen, pool)
        screen.gap()
    for alike in replicas_together(explanation.workloads) if explanation.in_detail else ():
        _write_workload(screen, *alike)
        screen.gap()
    if explanation.in_detail and not explanation.workloads:
        screen.write(verdicts.NO_WORKLOADS)
    write_statements(screen, summary.skips(explanation.skipped))
    for notice in explanation.notices:
        screen.write(notice)
    return str(screen)


def _write_workload(
    screen: Screen, workload: WorkloadExplanation, *others: WorkloadExplanation
) -> None:
    context = verdicts.deployed_as(workload.cluster, workload.rendering)
    title = Style.BOLD.on(verdicts.title(workload))
    screen.write(title, context and f" ({context})", f"  {workload.location}")
    if others:
        names = listed(one.name for one in (workload, *others))
        pods = f"{len(others) + 1:,} of {workload.controller} fare alike: {names}"
        screen.write(Style.DIM.on(_label("Pods")), pods)
    for group in workload.groups:
        verdict = _OUTCOME_STYLES[group.outcome].on(_label(group.outcome.upper()))
        screen.write(verdict, verdicts.node_names(group.nodes))
        for reason in verdicts.reasons(group):
            screen.write(_INDENT, "- ", reason)
    if workload.obstacle and not workload.groups:
        screen.write(_OUTCOME_STYLES["blocked"].on(_label("BLOCKED")), sentence(workload.obstacle))
    elif not workload.groups:
        screen.write(_OUTCOME_STYLES["unknown"].on(_label("UNKNOWN")), verdicts.NO_NODES)
    for label, lines, snippet in verdicts.facts(workload):
        for index, line in enumerate(lines):
            screen.write(_INDENT if index else Style.DIM.on(_label(label)), line)
        for line in snippet.split("\n") if snippet else ():
            screen.write(_INDENT, "    ", Style.GREEN.on(line))


def _label(text: str) -> str:
    return f"  {text}".ljust(len(_INDENT))
