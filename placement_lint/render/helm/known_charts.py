"""Placement values that a popular chart is known not to read, for when it is not downloaded."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from placement_lint.model.remote import Remote
from placement_lint.render.helm import keys
from placement_lint.render.merging import Layered, Route
from placement_lint.sources.tables import table

_FIELDS = ("affinity", "nodeSelector", "tolerations")
_LOWEST = re.compile(r"[\s^~>=v]*(\d{1,9}(?:\.\d{1,9}){0,2})")


class Slip(NamedTuple):
    """`meant` are the keys that the chart reads in its place."""

    route: Route
    meant: list[Route]


def slips(remote: Remote, values: Layered) -> Iterator[Slip]:
    """Not those beside which the key that was meant is set too: they do no harm."""
    rows = table("render/helm/known_charts").get(remote.name, ())
    unread = [entry for row in rows if _is_for(row, remote) for entry in row["unread"].items()]
    for route, value in keys.placement_values(values) if unread else ():
        if route[-1] not in _FIELDS or not keys.says_something(value):
            continue
        for holder, others in unread:
            if _route(holder, route) == route:
                meant = [_route(other, route) for other in others]
                if not any(values.at(other).has_content for other in meant):
                    yield Slip(route, meant)


def _route(holder: str, like: Route) -> Route:
    """The same field under a holder, in which `*` stands for the step of `like` at that depth."""
    steps = enumerate(filter(None, holder.split(".")))
    return (*(like[n] if step == "*" and n < len(like) else step for n, step in steps), like[-1])


def _is_for(row: dict[str, Any], remote: Remote) -> bool:
    if row.get("source", "") not in remote.url.lower():
        return False
    if remote.version in ("", "*") or remote.version.startswith("sha256:"):
        return "until" not in row
    if not (version := _numbers(remote.version)):
        return not row.keys() & {"since", "until"}
    is_before_the_end = "until" not in row or (
        version < _numbers(row["until"]) and ">" not in remote.version
    )
    return version >= _numbers(row.get("since", "")) and is_before_the_end


def _numbers(version: str) -> tuple[int, ...]:
    """Of a version, or of the lowest in a range."""
    lowest = _LOWEST.match(version)
    return tuple(map(int, lowest[1].split("."))) if lowest else ()
