"""A check's report for a terminal or a CI log."""

from collections.abc import Iterable

from placement_lint.model.finding import Finding, Location, Severity
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.report.text.terminal import Screen, Style
from placement_lint.report.wording import plan, summary
from placement_lint.report.wording.quoting import Quote, cells, is_cut_short, quotes

_SEVERITY_STYLES = {
    Severity.ERROR: Style.RED,
    Severity.WARNING: Style.YELLOW,
    Severity.NOTE: Style.CYAN,
}
_MARK_STYLES = {"-": Style.RED, "~": Style.YELLOW, "+": Style.GREEN}


def format_result(result: Result, color: bool = False) -> str:
    screen = Screen(color)
    for finding in result.findings:
        _write_finding(screen, finding)
        screen.gap()
    write_ending(screen, result)
    return str(screen)


def write_ending(screen: Screen, result: Result) -> None:
    """The placement diff, if there is one, and the summary."""
    if result.diff:
        _write_diff(screen, result.diff)
        screen.gap()
    is_clean = result.manifests and not (result.errors or result.warnings or result.failed)
    screen.write((Style.GREEN if is_clean else Style.BOLD).on(summary.headline(result)))
    write_statements(screen, summary.statements(result))


def write_statements(screen: Screen, statements: Iterable[summary.Statement]) -> None:
    for text, details in statements:
        screen.write(text)
        for detail in details:
            screen.write("  ", detail)


def _write_finding(screen: Screen, finding: Finding) -> None:
    style = _SEVERITY_STYLES[finding.severity]
    places = (finding.location, *finding.related)
    last_number = max((line.number for place in places for line in place.lines), default=0)
    margin = " " * len(str(last_number))
    screen.write(
        style.on(f"{finding.severity}[{finding.rule}]"), ": ", Style.BOLD.on(finding.message)
    )
    _write_place(screen, finding.location, margin, style, "^")
    for place in finding.related:
        _write_place(screen, place, margin, Style.BLUE, "-")
    if finding.advice:
        screen.write(margin, Style.BLUE.on(" = "), Style.BOLD.on("help"), ": ", finding.advice)
    if finding.snippet:
        # No gutter stands beside the YAML, so that it can be copied as it is.
        screen.gap()
        for line in finding.snippet.split("\n"):
            screen.write(margin, "     ", Style.GREEN.on(line))
        screen.gap()
    if hint := summary.fix_hint(finding):
        screen.write(margin, Style.BLUE.on(" = "), Style.BOLD.on("fix"), ": ", hint)


def _write_place(screen: Screen, place: Location, margin: str, style: Style, mark: str) -> None:
    arrow, gutter = Style.BLUE.on(f"{margin}--> "), Style.BLUE.on(f"{margin} |")
    lines = quotes(place)
    if not lines:
        screen.write(arrow, str(place), place.message and ": ", style.on(place.message))
        return
    screen.write(arrow, str(place))
    screen.write(gutter)
    for index, line in enumerate(lines):
        number = Style.BLUE.on(f"{line.number:>{len(margin)}} | ")
        bracket = "" if len(lines) == 1 else "| " if index else "/ "
        screen.write(number, style.on(bracket), line.before, Style.BOLD.on(line.marked), line.after)
    if is_cut_short(place):
        screen.write(gutter, " ", style.on("| ..."))
    screen.write(gutter, " ", style.on(f"{_underline(lines, mark)} {place.message}".rstrip()))


def _underline(lines: list[Quote], mark: str) -> str:
    """Marks below a span of one line, or the foot of the bracket beside a longer one."""
    indent, length = cells(lines[-1].before), max(cells(lines[-1].marked), 1)
    if len(lines) == 1:
        return " " * indent + mark * length
    return "|" + "_" * (indent + length) + mark


def _write_diff(screen: Screen, diff: PlacementDiff) -> None:
    screen.write(Style.BOLD.on(plan.title(diff)))
    for step in plan.steps(diff):
        style = _MARK_STYLES[step.mark]
        context = step.context and f" ({step.context})"
        screen.gap()
        screen.write("  ", style.on(f"{step.mark} {step.workload}"), f"{context}  {step.location}")
        screen.write("      pools:    ", step.pools)
        if step.replicas:
            screen.write("      replicas: ", step.replicas)
        for eviction in step.evictions:
            screen.write("      ", Style.RED.on(eviction))
    if diff.moves:
        screen.gap()
    write_statements(screen, plan.remarks(diff))
