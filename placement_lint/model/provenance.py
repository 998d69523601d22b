"""The commit that a report is about."""

from collections.abc import Mapping
from dataclasses import field

from placement_lint.model.record import record


@record
class Provenance:
    repository: str
    commit: str
    date: str
    """The commit's, in ISO 8601."""
    is_modified: bool
    url: str = ""
    """The commit on its host, if that is one whose addresses are known."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The address of each file that is as it was committed, by its path as reports show it."""
    anchor: str = ""

    def link(self, path: str | None, line: int | None) -> str:
        """Empty where the host would show other lines than those that were checked."""
        file = self.files.get(path or "", "")
        return f"{file}{self.anchor}{line}" if file and line else file
