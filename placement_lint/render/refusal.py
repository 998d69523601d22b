"""Why something was not rendered."""

from placement_lint.model.document import Field


class NotRenderedError(Exception):
    """The message is a phrase, such as `remote base https://example.com/base`.

    With a `remedy` it is a fault of the repository, written at `at`, and its message a clause.
    """

    def __init__(self, reason: str, at: Field | None = None, remedy: str = "") -> None:
        super().__init__(reason)
        self.at = at
        self.remedy = remedy
