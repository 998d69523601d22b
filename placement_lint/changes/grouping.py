"""Makes one finding of the many that one changed line can cause."""

from collections.abc import Iterator
from dataclasses import replace

from placement_lint.model.finding import Finding
from placement_lint.model.prose import counted

_MOST_APART = 3


def grouped(findings: list[Finding]) -> Iterator[Finding]:
    """A few victims of one line each keep their own remedy. More become its related places."""
    by_cause: dict[object, list[Finding]] = {}
    for finding in findings:
        by_cause.setdefault((finding.location.span, finding.rule, finding.severity), []).append(
            finding
        )
    for first, *others in by_cause.values():
        if len(others) < _MOST_APART:
            yield from (first, *others)
            continue
        everyone, more = (first, *others), counted(len(others), "more workload")
        places = (*first.related, *(place for other in others for place in other.related[:1]))
        yield replace(
            first,
            message=f"{first.message} This line does the same to {more}.",
            related=tuple({place.span: place for place in places}.values()),
            clusters=tuple(sorted({name for one in everyone for name in one.clusters})),
            renderings=tuple(sorted({name for one in everyone for name in one.renderings})),
        )
