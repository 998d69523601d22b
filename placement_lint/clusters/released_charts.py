"""Charts that are rendered on their defaults, though a release gives them other values.

A repository often publishes its charts and then deploys them by name, which leads to no folder.
"""

from functools import cached_property

from placement_lint.model.document import Document
from placement_lint.model.origins import deploying_files
from placement_lint.sources.file_names import is_declarative_name
from placement_lint.sources.scan import Scan
from placement_lint.sources.snapshot import Snapshot

_CHART = r"""\bchart *[:=] *["']?(?:[\w.:/-]{1,300}/)?([\w-]+)(?![\w./-])"""
_VALUES = r"(?m)^[ \t-]*(values(From|Object|Content)?|valueFiles|set) *[:={]"


class ReleasedCharts:
    """Reads the repository once, and only if a verdict turns on a chart's defaults."""

    def __init__(self, snapshot: Snapshot, scan: Scan) -> None:
        self._snapshot, self._scan = snapshot, scan

    def may_override(self, document: Document) -> bool:
        path = deploying_files(document)[0]
        if not (document.outermost.origin and f"/{path}".endswith("/Chart.yaml")):
            return False
        charts = self._snapshot.open(path).documents()
        return any(chart.top["name"].raw in self._given_values for chart in charts)

    @cached_property
    def _given_values(self) -> set[str]:
        names: set[str] = set()
        for path in filter(is_declarative_name, self._scan.paths):
            text = self._snapshot.open(path)
            if text.has("chart") and text.matches(_VALUES):
                names.update(text.found(_CHART))
        return names
