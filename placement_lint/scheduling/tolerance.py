"""Tolerations against taints: who gets in, and for how long."""

from collections.abc import Iterable
from typing import NamedTuple

from placement_lint.model.pod import NO_EXECUTE, Pod, Toleration
from placement_lint.model.pool import Pool, Taint
from placement_lint.scheduling.labels import as_integer

NOT_READY = "node.kubernetes.io/not-ready"
UNREACHABLE = "node.kubernetes.io/unreachable"
UNSCHEDULABLE = "node.kubernetes.io/unschedulable"


def tolerates(toleration: Toleration, taint: Taint) -> bool:
    """Mirrors `Toleration.ToleratesTaint`."""
    if toleration.effect not in ("", taint.effect) or toleration.key not in ("", taint.key):
        return False
    if toleration.operator in ("Gt", "Lt"):
        return _compares(toleration, taint)
    return toleration.operator == "Exists" or toleration.value == taint.value


def _compares(toleration: Toleration, taint: Taint) -> bool:
    """Both sides must be written as Go prints an int64: no plus sign and no leading zero."""
    bound, number = as_integer(toleration.value), as_integer(taint.value)
    as_printed = (str(bound), str(number)) == (toleration.value, taint.value)
    if bound is None or number is None or not as_printed:
        return False
    return number > bound if toleration.operator == "Gt" else number < bound


def covers(wide: Toleration, narrow: Toleration) -> bool:
    """Whether `wide` tolerates every taint that `narrow` does."""
    return (
        wide.key in ("", narrow.key)
        and wide.effect in ("", narrow.effect)
        and (
            wide.operator == "Exists"
            or (wide.operator, wide.value) == (narrow.operator, narrow.value)
        )
    )


def first_tolerating(tolerations: Iterable[Toleration], taint: Taint) -> Toleration | None:
    """The one that counts: the first in the list, neither the shortest nor the longest."""
    return next((toleration for toleration in tolerations if tolerates(toleration, taint)), None)


def may_tolerate(pod: Pod, taint: Taint) -> bool:
    """Whether a toleration that could not be read might be for this taint."""
    return not pod.unknown_tolerations.isdisjoint(("", taint.key))


class Eviction(NamedTuple):
    """`toleration` is the one whose timer runs out, or None if the taint is not tolerated."""

    seconds: int
    taint: Taint
    toleration: Toleration | None

    def __str__(self) -> str:
        when = f"after {self.seconds} s" if self.seconds else "at once"
        return f"evicted {when} by {self.taint}"


def evictions(pod: Pod, pool: Pool) -> list[Eviction]:
    """What ends the pod's stay on a node, soonest first. Mirrors `processPodOnNode`."""
    found = []
    for taint in pool.taints:
        if taint.effect != NO_EXECUTE or may_tolerate(pod, taint):
            continue
        toleration = first_tolerating(pod.tolerations, taint)
        seconds = toleration.seconds if toleration else 0
        if seconds is not None:
            found.append(Eviction(max(seconds, 0), taint, toleration))
    return sorted(found, key=lambda end: (end.seconds, end.toleration is not None))
