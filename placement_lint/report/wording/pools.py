"""A pool's size and room in words."""

from collections.abc import Mapping

from placement_lint.model.explanation import PoolExplanation, PoolRoom
from placement_lint.model.prose import counted
from placement_lint.model.quantity import about


def size(pool: PoolExplanation) -> str:
    if pool.max_size is None:
        return f"{pool.min_size:,} or more nodes"
    least = f"{pool.min_size:,} to " if pool.min_size < pool.max_size else ""
    return least + counted(pool.max_size, "node")


def room(room: PoolRoom) -> str:
    """`6 of 16 (38%)`: what is requested, against the pool at its largest."""
    asked = about(room.resource, room.requested)
    if room.largest is None:
        return f"{asked}, with no known limit"
    share = f" ({room.requested / room.largest:.0%})" if room.largest else ""
    return f"{asked} of {about(room.resource, room.largest)}{share}"


def requests(milli: Mapping[str, int]) -> str:
    asked = (f"{name} {about(name, n)}" for name, n in milli.items() if n and name != "pods")
    return ", ".join(asked) or "nothing"
