"""Releases and bases whose download the cache has for only one side of a comparison.

Rendered on one side and not on the other, each of their workloads would seem to come or go.
"""

from collections.abc import Callable

from placement_lint.engine.analysis import Analysis
from placement_lint.model.remote import Naming, Remote
from placement_lint.sources.revision import Revision

_Named = dict[Naming, dict[Remote, bool]]


def one_sided(before: Analysis, today: Analysis, revision: Revision) -> frozenset[Naming]:
    """Under their names on both sides."""

    def named(analysis: Analysis, name_today: Callable[[str], str]) -> _Named:
        found: _Named = {}
        for use in analysis.rendered.remotes:
            naming = use.naming._replace(path=name_today(use.naming.path))
            found.setdefault(naming, {})[use.remote] = use.digest is not None
        return found

    old, new = named(before, revision.name_today), named(today, str)
    uneven = {
        naming
        for naming in old.keys() & new.keys()
        for one, other in ((old[naming], new[naming]), (new[naming], old[naming]))
        if any(not is_had and remote not in other for remote, is_had in one.items())
        and any(is_had and remote not in one for remote, is_had in other.items())
    }
    former = revision.former_names
    return frozenset(uneven | {n._replace(path=former.get(n.path, n.path)) for n in uneven})
