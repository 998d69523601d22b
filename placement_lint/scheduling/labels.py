"""Label requirements, against the labels of a pod and against what a pool's labels can be."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from itertools import islice, product

from placement_lint.model.pod import Pod, Requirement, Selector
from placement_lint.model.pool import ARCH, OS, Label

_INTEGER = re.compile(r"[-+]?0*[0-9]{1,19}")
_MOST_COMBINATIONS = 256
_UNNAMED_VALUE = "\0"
_WORKER = "node-role.kubernetes.io/worker"


class Verdict(IntEnum):
    """Ordered so that `max` is "all of these" and `min` is "any of these"."""

    OPEN = 0
    UNKNOWN = 1
    CLOSED = 2


def as_integer(text: str) -> int | None:
    """Mirrors `strconv.ParseInt(text, 10, 64)`, so `007` is 7."""
    if len(text) < 100 and _INTEGER.fullmatch(text) and -(2**63) <= int(text) < 2**63:
        return int(text)
    return None


def meets(requirement: Requirement, value: str | None) -> bool:
    """Mirrors `Requirement.Matches`. A value of None is a label that is absent."""
    match requirement.operator:
        case "In":
            return value in requirement.values
        case "NotIn":
            return value not in requirement.values
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
    number = as_integer(value or "")
    bound = as_integer(requirement.values[0] if requirement.values else "")
    if number is None or bound is None:
        return False
    return number > bound if requirement.operator == "Gt" else number < bound


def selects(selector: Selector | None, labels: Mapping[str, str]) -> bool:
    """No selector matches nothing; an empty one matches everything."""
    return selector is not None and all(meets(r, labels.get(r.key)) for r in selector)


def singles_out(demand: Requirement) -> bool:
    """Whether a demand asks for particular nodes. Linux, amd64 and "a worker" are not."""
    key = demand.key.removeprefix("beta.")
    usual = {OS: ("linux",), ARCH: ("amd64",), _WORKER: ("", "true")}.get(key)
    if demand.operator in ("NotIn", "DoesNotExist"):
        return False
    return usual is None or (demand.operator == "In" and set(usual).isdisjoint(demand.values))


def by_key(requirements: Iterable[Requirement]) -> dict[str, Selector]:
    """Demands on one key must be met by one value, so they are judged together."""
    grouped: dict[str, Selector] = {}
    for requirement in requirements:
        grouped[requirement.key] = (*grouped.get(requirement.key, ()), requirement)
    return grouped


def offers(label: Label | None, demands: Selector) -> Verdict:
    """Whether a pool with this label has a node that meets all the demands on its key."""
    if label is None:
        return Verdict.OPEN if all(meets(r, None) for r in demands) else Verdict.CLOSED
    values: list[str | None] = [*(label.values or ())]
    if label.values is None:
        samples = _samples(demands + label.limits)
        values = [value for value in samples if all(meets(r, value) for r in label.limits)]
    if label.optional:
        values.append(None)
    met = [all(meets(r, value) for r in demands) for value in values]
    if not any(met):
        return Verdict.CLOSED
    promised = label.values is not None and not label.optional
    return Verdict.OPEN if promised or all(met) else Verdict.UNKNOWN


def can_be_met(demands: Selector) -> bool:
    """Whether any value of one label, or its absence, meets all these demands."""
    return any(all(meets(r, value) for r in demands) for value in (None, *_samples(demands)))


def _samples(requirements: Selector) -> list[str]:
    """One value for each way in which the requirements can tell values apart."""
    samples = [_UNNAMED_VALUE, *(value for r in requirements for value in r.values)]
    bounds = (as_integer(v) for r in requirements if r.operator in ("Gt", "Lt") for v in r.values)
    reach = len(samples)  # Far enough to step over every excluded number.
    return samples + [
        str(bound + step)
        for bound in bounds
        if bound is not None
        for step in range(-reach, reach + 1)
    ]


def clash(demands: Selector) -> Selector:
    """The fewest demands on one key that contradict each other; empty if none do."""
    for together in by_key(demands).values():
        if not can_be_met(together):
            for demand in together:
                others = tuple(other for other in together if other is not demand)
                if not can_be_met(others):
                    together = others
            return together
    return ()


def contradiction(pod: Pod) -> Selector:
    """A clash, if every choice among the terms of the affinity and of each volume has one."""
    choices = [terms for terms in (pod.node_terms, *(m.reach for m in pod.mounts)) if terms]
    combinations = list(islice(product(*choices), _MOST_COMBINATIONS + 1))
    if len(combinations) > _MOST_COMBINATIONS:
        return clash(pod.node_selector)
    clashes = [
        clash(pod.node_selector + tuple(d for term in terms for d in term.labels))
        or clash(tuple(d for term in terms for d in term.names))
        for terms in combinations
    ]
    return clashes[0] if all(clashes) else ()
