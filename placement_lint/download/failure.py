"""Why something was not downloaded."""

import re

from placement_lint.model.remote import without_secrets

_LONGEST = 400
_PASSING = re.compile(
    r"timed? ?out|reset by peer|\bEOF\b|hung up|connection (?:refused|closed|aborted)|broken pipe"
    r"|empty reply|transfer closed|temporar|failed to connect|unexpected disconnect"
    r"|(?:error:|status(?: code)?:?) (?:408|429|50[0234])\b",
    re.I,
)


class DownloadError(Exception):
    """The message is a clause. A failure that is `passing` is worth another try."""

    def __init__(self, reason: str, passing: bool = False) -> None:
        super().__init__(without_secrets(" ".join(reason.split()))[:_LONGEST])
        self.passing = passing

    @classmethod
    def too_large(cls, most_bytes: int) -> "DownloadError":
        return cls(f"it is larger than {most_bytes >> 20} MiB")

    @classmethod
    def from_complaint(cls, program: str, complaint: str) -> "DownloadError":
        gist = re.sub(r"(?m)^(?:fatal|[Ee]rror): ", "", complaint)
        return cls(f"{program} failed: {gist}", bool(_PASSING.search(complaint)))
