"""Demands that no node could ever meet together."""

from itertools import islice, product

from placement_lint.model.pod import NodeTerm, Pod, Selector
from placement_lint.scheduling.labels import by_key, can_be_met

_MOST_COMBINATIONS = 256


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
    combinations: list[tuple[NodeTerm, ...]] = list(
        islice(product(*choices), _MOST_COMBINATIONS + 1)
    )
    if len(combinations) > _MOST_COMBINATIONS:
        return clash(pod.node_selector)
    clashes = [
        clash(pod.node_selector + tuple(d for term in terms for d in term.labels))
        or clash(tuple(d for term in terms for d in term.names))
        for terms in combinations
    ]
    return clashes[0] if all(clashes) else ()
