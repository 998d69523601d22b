"""What the pools of one cluster show about each other."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from placement_lint.inventory.known_labels import known_labels
from placement_lint.model.gap import Gap
from placement_lint.model.pool import EVERY_LABEL, Pool, undeclared_sources

_DECLARE_THEM = "Add them with `--nodes`, or say that there are none with `--complete-inventory`."


def gaps_in(pools: Collection[Pool], complete: bool) -> Iterator[Gap]:
    """What was not evaluated of one cluster's pools, and the nodes that they show to be missing."""
    yield from (gap for pool in pools for gap in pool.gaps)
    for source in () if complete else sorted(undeclared_sources(pools)):
        span = next(pool for pool in pools if source in pool.beside).at.trace().field.head
        reason = f"the cluster may also get nodes from {source}, which no file here declares"
        yield Gap("no-nodes", span.path, span.line, reason, _DECLARE_THEM)


def together(pools: Iterable[Pool], complete: bool = False) -> tuple[Pool, ...]:
    """The pools in order, each once, and without the labels that only others were given."""
    ordered = sorted(pools, key=lambda pool: (pool.name, pool.kind, not pool.stub))
    unique = list({_identity(pool): pool for pool in ordered}.values())
    if not unique:
        return ()
    from placement_lint.inventory.platforms import gke

    if complete and all(gke.has_gpus(pool) for pool in unique):
        unique = list(map(gke.without_gpu_taint, unique))
    known = known_labels()
    declared = {key for pool in unique if not pool.is_node for key in pool.labels}
    given = {
        key
        for key in declared.difference(known.never_by_hand)
        if any(fnmatchcase(key, pattern) for pattern in known.by_hand)
    }
    return tuple(_lacking(pool, given) for pool in unique)


def _identity(pool: Pool) -> Hashable:
    """Of two Nodes with one name the fuller counts, and a pool may be rendered several times."""
    if pool.is_node:
        return pool.name
    sizes = pool.min_size, pool.max_size
    return pool.at.trace().field.span, pool.name, pool.taints, frozenset(pool.labels.items()), sizes


def _lacking(pool: Pool, keys: set[str]) -> Pool:
    if not keys or pool.is_node or EVERY_LABEL in pool.open_labels:
        return pool
    return replace(pool, absent_labels=pool.absent_labels | keys.difference(pool.labels))
