"""A check's report for a terminal or a CI log."""

from collections.abc import Iterable, Sequence

from placement_lint.model.finding import Location, Severity
from placement_lint.model.prose import listed
from placement_lint.model.result import PlacementDiff, Result
from placement_lint.report.text.terminal import Screen, Style
from placement_lint.report.wording import coverage, plan, summary
from placement_lint.report.wording.causes import MOST_ROWS, Cause, Row, causes, more_rows
from placement_lint.report.wording.quoting import Quote, above, below, cells, is_cut_short, quotes

_SEVERITY_STYLES = {
    Severity.ERROR: Style.RED,
    Severity.WARNING: Style.YELLOW,
    Severity.NOTE: Style.CYAN,
}
_MARK_STYLES = {"-": Style.RED, "~": Style.YELLOW, "+": Style.GREEN}


def format_result(result: Result, color: bool = False, quiet: bool = False) -> str:
    screen = Screen(color)
    has_several = sum(bool(one.name and one.pools) for one in result.clusters) > 1
    for cause in causes(result.findings):
        _write_cause(screen, cause, cause.clusters if has_several else [])
        screen.gap()
    _write_ending(screen, result, quiet)
    return str(screen)


def format_summary(result: Result, quiet: bool = False) -> str:
    """All that follows the findings."""
    screen = Screen()
    _write_ending(screen, result, quiet)
    return str(screen)


def _write_ending(screen: Screen, result: Result, quiet: bool = False) -> None:
    """The placement diff and the summary. `quiet` keeps only the harm that no finding tells of."""
    if result.diff and (not quiet or summary.evictions(result)):
        _write_diff(screen, result.diff)
        screen.gap()
    if not quiet or (result.failed and result.coverage.failing):
        style = Style.GREEN if summary.is_clean(result) else Style.BOLD
        screen.write(style.on(summary.headline(result)))
        if outline := coverage.outline(result):
            _write_gaps(screen, outline)
    if not quiet:
        write_statements(screen, summary.statements(result))


def write_statements(screen: Screen, statements: Iterable[summary.Statement]) -> None:
    for text, details in statements:
        screen.write(text)
        for detail in details:
            screen.write("  ", detail)


def _write_gaps(screen: Screen, outline: coverage.Outline) -> None:
    screen.write(outline.opening)
    for step in outline.steps:
        title = (Style.RED if step.failing else Style.YELLOW).on(step.title)
        reasons = list(step.reasons())
        screen.write("  ", title, ": ", reasons.pop() if len(reasons) == 1 else "")
        for reason in reasons:
            screen.write("    ", reason)
        if step.remedy:
            screen.write("    ", Style.BOLD.on("help"), ": ", step.remedy)
    if outline.closing:
        screen.write("  ", outline.closing)


def _write_cause(screen: Screen, cause: Cause, clusters: list[str]) -> None:
    finding, style = cause.lead, _SEVERITY_STYLES[cause.lead.severity]
    places = filter(None, (cause.primary, *cause.related))
    last_number = max((line.number for p in places for line in (*p.lines, *p.around)), default=0)
    margin = " " * len(str(last_number))
    screen.write(
        style.on(f"{finding.severity}[{finding.rule}]"), ": ", Style.BOLD.on(cause.message)
    )
    if cause.primary:
        _write_place(screen, cause.primary, margin, style, "^")
    for place in cause.related:
        _write_place(screen, place, margin, Style.BLUE, "-")
    _write_rows(screen, cause.rows, f"{margin}--> ")
    if clusters:
        label = Style.BOLD.on("clusters" if clusters[1:] else "cluster")
        screen.write(margin, Style.BLUE.on(" = "), label, ": ", listed(clusters, limit=5))
    if finding.advice:
        screen.write(margin, Style.BLUE.on(" = "), Style.BOLD.on("help"), ": ", finding.advice)
    if finding.snippet:
        # No gutter stands beside the YAML, so that it can be copied as it is.
        screen.gap()
        for line in finding.snippet.split("\n"):
            screen.write(margin, "     ", Style.GREEN.on(line))
        screen.gap()
    if hint := cause.fix_hint:
        screen.write(margin, Style.BLUE.on(" = "), Style.BOLD.on("fix"), ": ", hint)


def _write_rows(screen: Screen, rows: Sequence[Row], lead: str) -> None:
    width = max((len(str(row.place)) for row in rows[:MOST_ROWS]), default=0)
    for place, label in rows[:MOST_ROWS]:
        screen.write(Style.BLUE.on(lead), str(place).ljust(width), "  ", label)
    if more := more_rows(rows):
        screen.write(" " * len(lead), more)


def _write_place(screen: Screen, place: Location, margin: str, style: Style, mark: str) -> None:
    arrow, gutter = Style.BLUE.on(f"{margin}--> "), Style.BLUE.on(f"{margin} |")
    lines = quotes(place)
    if not lines:
        screen.write(arrow, str(place), place.message and ": ", style.on(place.message))
        return
    screen.write(arrow, str(place))
    screen.write(gutter)
    _write_context(screen, above(place), margin)
    for index, line in enumerate(lines):
        number = Style.BLUE.on(f"{line.number:>{len(margin)}} | ")
        bracket = "" if len(lines) == 1 else "| " if index else "/ "
        screen.write(number, style.on(bracket), line.before, Style.BOLD.on(line.marked), line.after)
    if is_cut_short(place):
        screen.write(gutter, " ", style.on("| ..."))
    screen.write(gutter, " ", style.on(f"{_underline(lines, mark)} {place.message}".rstrip()))
    _write_context(screen, below(place), margin)


def _write_context(screen: Screen, lines: list[Quote], margin: str) -> None:
    for line in lines:
        screen.write(Style.BLUE.on(f"{line.number:>{len(margin)}} | "), line.after)


def _underline(lines: list[Quote], mark: str) -> str:
    """Marks below a span of one line, or the foot of the bracket beside a longer one."""
    indent, length = cells(lines[-1].before), max(cells(lines[-1].marked), 1)
    if len(lines) == 1:
        return " " * indent + mark * length
    return "|" + "_" * (indent + length) + mark


def _write_diff(screen: Screen, diff: PlacementDiff) -> None:
    screen.write(Style.BOLD.on(plan.title(diff)))
    for step in plan.steps(diff):
        screen.gap()
        _write_step(screen, step)
    if diff.moves:
        screen.gap()
    write_statements(screen, plan.remarks(diff))


def _write_step(screen: Screen, step: plan.Step) -> None:
    style, (move, *others) = _MARK_STYLES[step.mark], step.moves
    if others:
        screen.write("  ", style.on(f"{step.mark} {len(step.moves):,} workloads"))
    else:
        screen.write("  ", style.on(f"{step.mark} {plan.who(move)}"), f"  {move.location}")
    screen.write("      pools:    ", step.pools)
    if not others and (replicas := plan.replicas(move)):
        screen.write("      replicas: ", replicas)
    for eviction in step.evictions:
        screen.write("      ", Style.RED.on(eviction))
    for cause in step.causes:
        screen.write("      cause:    ", str(cause))
    if others:
        _write_rows(screen, step.rows, "      ")
