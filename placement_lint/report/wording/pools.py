"""A pool's size and room in words."""

from collections.abc import Mapping

from placement_lint.model.explanation import PoolExplanation, PoolRoom
from placement_lint.model.prose import counted

_BYTES = {"Ti": 2**40, "Gi": 2**30, "Mi": 2**20, "Ki": 2**10}


def size(pool: PoolExplanation) -> str:
    if pool.max_size is None:
        return f"{pool.min_size:,} or more nodes"
    least = f"{pool.min_size:,} to " if pool.min_size < pool.max_size else ""
    return least + counted(pool.max_size, "node")


def room(room: PoolRoom) -> str:
    """`6 of 16 (38%)`: what is requested, against the pool at its largest."""
    asked = amount(room.resource, room.requested)
    if room.largest is None:
        return f"{asked}, with no known limit"
    share = f" ({room.requested / room.largest:.0%})" if room.largest else ""
    return f"{asked} of {amount(room.resource, room.largest)}{share}"


def requests(milli: Mapping[str, int]) -> str:
    asked = (f"{name} {amount(name, n)}" for name, n in milli.items() if n and name != "pods")
    return ", ".join(asked) or "nothing"


def amount(resource: str, milli: int) -> str:
    """Rounded, so that two amounts can be compared at a glance."""
    is_bytes = resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-")
    units = _BYTES if is_bytes else {}
    suffix = next((suffix for suffix, scale in units.items() if milli >= scale * 1000), "")
    digits = f"{milli / 1000 / units.get(suffix, 1):,.{1 if suffix else 3}f}"
    return digits.rstrip("0").rstrip(".") + suffix
