"""Which of the pools that refuse a pod is the one that its author meant."""

from enum import IntEnum
from typing import NamedTuple

from placement_lint.model.pod import Pod, Requirement, Toleration
from placement_lint.model.pool import ARCH, OS, Pool, Taint
from placement_lint.model.prose import near_spelling
from placement_lint.model.settings import Settings
from placement_lint.scheduling.gates.gate import Reason
from placement_lint.scheduling.labels import Verdict, offers, singles_out
from placement_lint.scheduling.resources import is_extended
from placement_lint.scheduling.tolerance import tolerates

# Labels that cut across pools: to ask for a zone, or for spot, is not to ask for the GPUs there.
_CROSS_CUTTING = ("/zone", "/region", "capacity-type", "capacityType", OS, ARCH)
_MISSPELLING = 0.25


class Standing(IntEnum):
    """How a pod stands to a pool."""

    ASKED_FOR = 0
    """Its selector, tolerations or requests name the pool."""
    GENERAL = 1
    SET_ASIDE = 2
    """The pool is tainted for others."""
    SPECIAL = 3
    """It is tainted for the control plane, a platform, or a device."""


class Distance(NamedTuple):
    """The least is the closest."""

    unmet: int
    """The labels and devices that the pod needs and the pool has nothing like."""
    standing: Standing
    blockers: int
    gap: float


def distance(pod: Pod, pool: Pool, blockers: list[Reason], settings: Settings) -> Distance:
    unlike = [_unlikeness(reason.demand, pool) for reason in blockers if reason.demand]
    devices = [request.at for request in pod.requests if is_extended(request.resource)]
    lacking = sum(reason.asked in devices and reason.gap == 1 for reason in blockers)
    return Distance(
        sum(one > _MISSPELLING for one in unlike) + lacking,
        _standing(pod, pool, [reason.taint for reason in blockers if reason.taint], settings),
        len(blockers),
        sum(unlike) + sum(reason.gap for reason in blockers),
    )


def _standing(pod: Pod, pool: Pool, untolerated: list[Taint], settings: Settings) -> Standing:
    lasting = [
        taint
        for taint in pool.taints
        if taint.repels and settings.role(taint.key) not in ("condition", "startup")
    ]
    unnamed = [taint for taint in lasting if not _names(pod, taint)]
    if _selects(pod, pool) or (lasting and not unnamed):
        return Standing.ASKED_FOR
    barring = [taint for taint in unnamed if taint in untolerated]
    roles = {settings.role(taint.key) for taint in barring}
    if roles & {"control-plane", "platform"} or any(t.key.endswith("/gpu") for t in barring):
        return Standing.SPECIAL
    return Standing.SET_ASIDE if barring else Standing.GENERAL


def _selects(pod: Pod, pool: Pool) -> bool:
    """Whether a demand picks the pool by a label that is its own."""
    return any(
        singles_out(demand)
        and not demand.key.endswith(_CROSS_CUTTING)
        and (label := pool.label(demand.key)) is not None
        and offers(label, (demand,)) is Verdict.OPEN
        and (label.value is not None or demand.operator == "In")
        for demand in pod.demands
    )


def _names(pod: Pod, taint: Taint) -> bool:
    """Whether the pod asks for what the taint guards, though it may not quite tolerate it."""
    words = {taint.value, taint.key.rpartition("/")[2]} - {"", "true"}
    return (
        any(_is_meant_for(toleration, taint) for toleration in pod.tolerations)
        or any(request.resource == taint.key for request in pod.requests)
        or any(d.operator == "In" and not words.isdisjoint(d.values) for d in pod.demands)
    )


def _is_meant_for(toleration: Toleration, taint: Taint) -> bool:
    if not toleration.key or tolerates(toleration, taint):
        return bool(toleration.key)
    key, value = toleration.key, toleration.value
    if key != taint.key:
        return value == taint.value and bool(near_spelling(key, [taint.key], 0.9))
    return value in ("", taint.value) or bool(near_spelling(value, [taint.value]))


def _unlikeness(demand: Requirement, pool: Pool) -> float:
    """From 0 for a label that is nearly what is demanded, to 2 for one that is absent."""
    from difflib import SequenceMatcher

    label = pool.label(demand.key)
    if label is None:
        return 2
    wanted, offered = "".join(demand.values[:1]).lower(), (label.value or "").lower()
    return 1 - SequenceMatcher(None, offered, wanted).ratio()
