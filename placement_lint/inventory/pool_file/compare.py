"""Holds today's pools against one entry of a pool file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.pool_file.condense import anonymous, likeness, similar_capacity
from placement_lint.inventory.pool_file.spelling import is_exact, label_data
from placement_lint.model.pool import EVERY_LABEL, INSTANCE_TYPE, ZONE, Label, Pool
from placement_lint.model.prose import listed
from placement_lint.scheduling.labels import meets
from placement_lint.sources.emit import flow

_MOST_COMPARED = 50


class Listing:
    """The pools that a file lists, for finding one that accounts for a node of today."""

    def __init__(self, pools: Iterable[Pool]) -> None:
        self._by_likeness = {likeness(kind := _kind_of(pool)): kind for pool in pools}
        # A pool that was condensed from nodes accounts only for its like, which the index finds.
        self._loose = [pool for pool in self._by_likeness.values() if not _is_specific(pool)]

    def accounting_for(self, pool: Pool) -> Pool | None:
        kind = _kind_of(pool)
        covering = (old for old in self._loose if not any(differences(old, kind)))
        return self._by_likeness.get(likeness(kind)) or next(covering, None)

    def news(self, pool: Pool) -> list[str]:
        """How a pool that none accounts for differs from the closest."""
        kind, candidates = _kind_of(pool), list(islice(self._by_likeness.values(), _MOST_COMPARED))
        setup = min((list(differences(old, kind, machine=False)) for old in candidates), key=len)
        if setup or len(self._loose) == len(candidates) == 1:
            return setup or list(differences(candidates[0], kind))
        closest = min(candidates, key=lambda old: len(list(differences(old, kind))))
        changed = [key for key, label in kind.labels.items() if closest.labels.get(key) != label]
        shown = sorted(changed, key=lambda key: (key not in (INSTANCE_TYPE, ZONE), key))
        labels = listed((_spell(key, kind.labels[key]) for key in shown), limit=2)
        return (
            [f"runs on a new kind of machine, with {labels}"]
            if shown
            else list(differences(closest, kind))
        )


def differences(old: Pool, new: Pool, machine: bool = True) -> Iterator[str]:
    """Clauses on the taints and labels of `new` that `old` does not allow for.

    Without `machine`, the labels that only say which machine a node is are passed over.
    """
    yield from (f"has the new taint {taint}" for taint in new.taints if taint not in old.taints)
    yield from (f"no longer has the taint {t}" for t in old.taints if t not in new.taints)
    for key in sorted({*old.labels, *new.labels}):
        if not machine and _is_machine(key):
            continue
        was, now = old.label(key), new.label(key)
        if was is None and now is not None and not now.optional:
            yield f"has the new label {_spell(key, now)}"
        elif now is None and was is not None and _is_promised(old, was):
            yield f"no longer has the label {_spell(key, was)}"
        elif was and now and key in new.labels and not _allows(was, now, observed=is_exact(new)):
            yield f"has the label {_spell(key, now)}, where the file has {flow(label_data(was))}"


def changes(old: Pool, new: Pool) -> list[str]:
    """All that differs between two accounts of one node, or of one kind of node."""
    found = list(differences(old, new))
    if (old.cordon is None) != (new.cordon is None):
        found.append("is no longer cordoned" if new.cordon is None else "is cordoned")
    if new.serves is not None and set(old.serves or ()) != set(new.serves):
        found.append("selects other pods")
    both = is_exact(old) and old.allocatable and new.allocatable
    if both and not similar_capacity(old.allocatable or {}, new.allocatable or {}):
        found.append("has another capacity")
    return found


def setups(pools: Sequence[Pool]) -> list[Pool]:
    """One pool for each way in which they are set up, whatever machines they run on."""
    plain = (replace(pool, labels=_setup_labels(pool)) for pool in pools)
    return list({likeness(pool): pool for pool in plain}.values())


def set_up_like(old: Pool, setup: Pool) -> Pool:
    """The machines of `old`, with the taints and other labels of `setup`."""
    kept = {
        key: label
        for key, label in old.labels.items()
        if _is_machine(key)
        or label.optional
        or (key in setup.labels and _allows(label, setup.labels[key], True))
    }
    added = {
        key: label for key, label in setup.labels.items() if key in old.labels or not old.label(key)
    }
    return replace(old, labels=added | kept, taints=setup.taints)


def _kind_of(pool: Pool) -> Pool:
    return anonymous(pool) if pool.is_node else pool


def _is_specific(pool: Pool) -> bool:
    """Whether it is exact, and offers no choice of values."""
    choices = (
        label.optional or label.limits or len(label.values or ()) > 1
        for label in pool.labels.values()
    )
    return is_exact(pool) and EVERY_LABEL not in pool.open_labels and not any(choices)


def _is_promised(pool: Pool, label: Label) -> bool:
    """An entry written by hand is given the kubelet's labels, which its author never claimed."""
    return not label.optional and (label.values is not None or is_exact(pool))


def _is_machine(key: str) -> bool:
    return key.startswith(known_labels().machine)


def _setup_labels(pool: Pool) -> dict[str, Label]:
    return {key: label for key, label in pool.labels.items() if not _is_machine(key)}


def _allows(was: Label, now: Label, observed: bool) -> bool:
    """Nodes that were `observed` show only some of a pool's values; a declaration shows all."""
    if now.values is None:
        return was.values is None or not observed
    if was.values is None:
        return all(meets(limit, value) for limit in was.limits for value in now.values)
    return set(now.values) <= set(was.values) if observed else set(now.values) == set(was.values)


def _spell(key: str, label: Label) -> str:
    return (
        f"{key}={label.value}" if label.value is not None else f"{key}: {flow(label_data(label))}"
    )
