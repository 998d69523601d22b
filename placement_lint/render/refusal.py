"""Why something was not rendered."""

from placement_lint.model.document import Field
from placement_lint.model.gap import GapKind

_USUAL_REMEDIES: dict[GapKind, str] = {
    "failed-build": "Mend the build, or exclude it in the config.",
    "missing-file": "Add the file or correct its name. Make a generated one before the check.",
}
_RENDER_IT = "Check its output too: `RENDER | placement-lint check -`."


class NotRenderedError(Exception):
    """It becomes a gap at `at`. The reason is a phrase: `remote base https://example.com/base`.

    One of kind `unreadable` is a fault of the repository, and so a finding; its reason is a clause.
    """

    def __init__(
        self,
        kind: GapKind,
        reason: str,
        at: Field | None = None,
        remedy: str = "",
        cause: Field | None = None,
    ):
        super().__init__(reason)
        self.kind: GapKind = kind
        self.at = at
        self.cause = cause
        """What could not be read, where `at` only refers to it."""
        self.remedy = remedy or _USUAL_REMEDIES.get(kind, _RENDER_IT)
