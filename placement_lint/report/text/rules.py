"""The rule list and a rule's page, for a terminal."""

import io
from collections.abc import Sequence

from placement_lint.model.result import RulePage
from placement_lint.report.text.terminal import Screen, Style

_WIDEST_PAGE = 100


def format_rules(pages: Sequence[RulePage], color: bool = False) -> str:
    screen = Screen(color)
    width = max((len(page.id) for page in pages), default=0)
    for page in pages:
        screen.write(Style.BOLD.on(page.id.ljust(width)), "  ", " ".join(page.summary.split()))
    return str(screen)


def format_page(page: RulePage, color: bool = False) -> str:
    if not color:
        return page.text.rstrip("\n") + "\n"
    from rich.console import Console
    from rich.markdown import Markdown

    output = io.StringIO()
    console = Console(file=output, force_terminal=True, color_system="standard")
    # The ANSI theme takes the terminal's own colours, and so suits light and dark backgrounds.
    markdown = Markdown(page.text, code_theme="ansi_dark", hyperlinks=False)
    console.print(markdown, width=min(console.width, _WIDEST_PAGE))
    return output.getvalue()
