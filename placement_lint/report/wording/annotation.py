"""Findings for code hosts, which show one plain message at a path from the repository's root."""

from collections.abc import Iterator

from placement_lint.model.finding import Finding, Location
from placement_lint.model.gap import Gap
from placement_lint.model.paths import join
from placement_lint.report.escaping import printable, printable_lines
from placement_lint.sources.snapshot import STDIN


def from_root(path: str, prefix: str) -> str:
    """The path relative to the repository's root, given the working directory's `prefix`."""
    return path if path == STDIN else join(prefix, path)


def line_from_root(place: Location, prefix: str) -> str:
    """`deploy/nodes.yaml:12`, printable."""
    return printable(f"{from_root(place.path, prefix)}:{place.line}")


def message_with_remedy(finding: Finding) -> Iterator[str]:
    """The printable paragraphs that every annotation starts with."""
    yield printable(finding.message)
    if finding.advice:
        yield printable(finding.advice)
    if finding.snippet:
        yield printable_lines(finding.snippet)


def paragraphs(finding: Finding, prefix: str) -> Iterator[str]:
    """The whole finding, for a host that cannot link to related places."""
    yield from message_with_remedy(finding)
    for place in finding.related:
        yield labelled(place, f"See {line_from_root(place, prefix)}")


def not_judged(gap: Gap) -> str:
    return printable(f"Not judged: {gap.reason.removesuffix('.')}. {gap.remedy}".rstrip())


def gap_id(gap: Gap) -> str:
    """What stands where a finding has its rule."""
    return f"gap/{gap.kind}"


def labelled(place: Location, reference: str) -> str:
    """A related place's label after a `reference` to it."""
    return f"{reference}: {printable(place.message)}" if place.message else reference
