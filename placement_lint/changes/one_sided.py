"""Releases and bases whose remote changed, and whose download the cache lacks for a side.

Rendered on one side and not on the other, each of their workloads would seem to come or go.
"""

from collections.abc import Callable, Iterator

from placement_lint.engine.analysis import Analysis
from placement_lint.model.gap import Skipped
from placement_lint.model.remote import Naming, Remote
from placement_lint.sources.revision import Revision

_NOT_COMPARED = "its remote chart or base changed; run `placement-lint download` with this --since"


def one_sided(before: Analysis, today: Analysis, revision: Revision) -> frozenset[Naming]:
    """Under their names on both sides."""
    uneven = {
        naming
        for naming, old, new in _replaced(before, today, revision)
        if (False in old and True in new) or (True in old and False in new)
    }
    former = revision.former_names
    return frozenset(uneven | {n._replace(path=former.get(n.path, n.path)) for n in uneven})


def not_compared(before: Analysis, today: Analysis, revision: Revision) -> Iterator[Skipped]:
    for naming, old, new in _replaced(before, today, revision):
        if old and new and False in old | new:
            yield Skipped(naming.path, _NOT_COMPARED)


def _replaced(
    before: Analysis, today: Analysis, revision: Revision
) -> Iterator[tuple[Naming, set[bool], set[bool]]]:
    """Whether the cache has the remotes that each no longer names, and those that it now does."""

    def named(side: Analysis, name_today: Callable[[str], str]) -> dict[Naming, dict[Remote, bool]]:
        found: dict[Naming, dict[Remote, bool]] = {}
        for use in side.rendered.remotes:
            naming = use.naming._replace(path=name_today(use.naming.path))
            found.setdefault(naming, {})[use.remote] = use.digest is not None
        return found

    earlier, later = named(before, revision.name_today), named(today, str)
    for naming in earlier.keys() & later.keys():
        old, new = earlier[naming], later[naming]
        yield naming, {old[r] for r in old.keys() - new}, {new[r] for r in new.keys() - old}
