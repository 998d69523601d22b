"""What can bear on placement and was not judged."""

from typing import Literal

from placement_lint.model.record import record

GapKind = Literal[
    "no-nodes",
    "remote-chart",
    "remote-base",
    "template",
    "encrypted",
    "missing-file",
    "missing-program",
    "failed-build",
    "unreadable",
    "not-evaluated",
    "unknown-value",
]


@record
class Gap:
    """`reason` is a phrase. `remedy` is a sentence: the command to run, or the config to paste."""

    kind: GapKind
    path: str | None
    line: int | None
    reason: str
    remedy: str
