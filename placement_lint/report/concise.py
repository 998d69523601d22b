"""One line for each finding, as compilers print them, for editors and problem matchers."""

from placement_lint.model.result import Result
from placement_lint.report.text.terminal import Screen
from placement_lint.report.wording import annotation


def format_result(result: Result) -> str:
    """A gap that fails the run is an error at its line. The summary is not part of this."""
    screen = Screen()
    for finding in result.findings:
        screen.write(f"{finding.location}: {finding.severity}[{finding.rule}] {finding.message}")
    for gap in result.coverage.failing if result.failed else ():
        if gap.path:
            place = f"{gap.path}:{gap.line or 1}:1"
            screen.write(f"{place}: error[{annotation.gap_id(gap)}] {annotation.not_judged(gap)}")
    return str(screen)
