"""Keeps a committed pool file true: says how today's pools differ from it, and merges them in."""

from collections.abc import Sequence
from dataclasses import replace

from placement_lint.inventory.pool_file.compare import (
    Listing,
    changes,
    differences,
    set_up_like,
    setups,
)
from placement_lint.inventory.pool_file.condense import anonymous, condense, likeness
from placement_lint.inventory.pool_file.format import Entry, PoolFile, read_pool_file
from placement_lint.inventory.pool_file.rewriting import rewrite
from placement_lint.inventory.pool_file.spelling import entry_data, is_exact
from placement_lint.model.cluster import Cluster
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.pool import Pool
from placement_lint.model.record import record
from placement_lint.sources.own_files import load
from placement_lint.sources.snapshot import Snapshot


@record
class _Revision:
    """What becomes of one entry of the file, and the drift that is the reason."""

    pools: list[Pool]
    drift: list[str]


def drift(snapshot: Snapshot, path: str, clusters: Sequence[Cluster]) -> list[str]:
    """One line for each way in which the clusters' pools differ from the pool file at `path`.

    A pool that has no nodes today is no drift, and nor is another number of alike nodes.
    """
    file = read_pool_file(load(snapshot, path).document)
    revisions, added = _compare(file, condense(clusters))
    found = [line for revision in revisions.values() for line in revision.drift]
    return list(dict.fromkeys(found + [f"{_title(entry)} is not in the file" for entry in added]))


def updated(snapshot: Snapshot, path: str, clusters: Sequence[Cluster]) -> str:
    """The text of the pool file at `path`, with the clusters' pools merged in."""
    file = read_pool_file(load(snapshot, path).document)
    revisions, added = _compare(file, condense(clusters))
    revised = {}
    for number, revision in revisions.items():
        entry = file.entries[number]
        data = entry_data(entry._replace(pools=tuple(revision.pools)))
        if data != entry_data(entry):
            revised[number] = data
    text = snapshot.text(path)
    if not revised and not added:
        return text
    text = rewrite(text, file, revised, list(map(entry_data, added)))
    if left := drift(Snapshot(snapshot.directory, {path: text.encode()}), path, clusters):
        raise PlacementLintError(f"{path}: cannot be updated as it is laid out; {left[0]}")
    return text


def _title(entry: Entry) -> str:
    return f"pool {entry.name}" + (f" of cluster {entry.cluster}" if entry.cluster else "")


def _compare(file: PoolFile, today: list[Entry]) -> tuple[dict[int, _Revision], list[Entry]]:
    """The revisions of the file's entries, by their number, and the entries that it lacks."""
    assigned: dict[int, list[Pool]] = {}
    added = []
    finders = {cluster: _Finder(file, cluster) for cluster in {entry.cluster for entry in today}}
    for entry in today:
        strangers: list[Pool] = []
        for pool in entry.pools:
            number = finders[entry.cluster].entry_of(pool, entry.name)
            (strangers if number is None else assigned.setdefault(number, [])).append(pool)
        if strangers:
            added.append(entry._replace(pools=tuple(strangers)))
    return {n: _revise(file.entries[n], assigned[n]) for n in sorted(assigned)}, added


class _Finder:
    """Finds where the file speaks of a pool, since its author may have chosen other names."""

    def __init__(self, file: PoolFile, cluster: str) -> None:
        entries = {
            number: entry
            for number, entry in enumerate(file.entries)
            if not cluster or entry.cluster in ("", cluster)
        }
        listed = [(pool, number) for number, entry in entries.items() for pool in entry.pools]
        self._by_name = {entry.name: number for number, entry in entries.items()}
        self._by_node = {pool.name: number for pool, number in listed if pool.is_node}
        self._by_place = {pool.at: number for pool, number in listed}
        self._listing = Listing(pool for pool, _ in listed)

    def entry_of(self, pool: Pool, name: str) -> int | None:
        if pool.is_node and pool.name in self._by_node:
            return self._by_node[pool.name]
        if name in self._by_name:
            return self._by_name[name]
        similar = self._listing.accounting_for(pool)
        return self._by_place[similar.at] if similar else None


def _revise(entry: Entry, today: list[Pool]) -> _Revision:
    sample = entry.pools[0]
    if sample.is_node and all(pool.is_node for pool in today):
        revision = _revise_nodes(entry, today)
    else:
        kinds = (anonymous(pool) if pool.is_node else pool for pool in today)
        revision = _revise_variants(entry, list({likeness(kind): kind for kind in kinds}.values()))
    return replace(revision, pools=[_in_the_manner_of(sample, pool) for pool in revision.pools])


def _revise_nodes(entry: Entry, today: list[Pool]) -> _Revision:
    """The list of names follows today's."""
    by_name, listing = {node.name: node for node in entry.pools}, Listing(entry.pools)
    revision = _Revision([], [])
    for node in today:
        if old := by_name.get(node.name):
            news = changes(old, node)
        else:
            news = [] if listing.accounting_for(node) else listing.news(node)
        revision.pools.append(_confirmed(old, node) if old and not news else node)
        revision.drift.extend(f"node {node.name} {clause}" for clause in news)
    names, present = {node.name for node in today}, Listing(today)
    gone = (old for old in entry.pools if old.name not in names and not present.accounting_for(old))
    revision.drift.extend(f"node {old.name} is gone, and no other is like it" for old in gone)
    return revision


def _revise_variants(entry: Entry, today: list[Pool]) -> _Revision:
    """A variant with no node today stays, since it may be at zero, but follows its pool's setup."""
    listed = [anonymous(pool) if pool.is_node else pool for pool in entry.pools]
    listing, current = Listing(listed), setups(today)
    news = [c for pool in today if not listing.accounting_for(pool) for c in listing.news(pool)]
    kept: dict[object, Pool] = {}
    for old in listed:
        outdated = min((list(differences(old, new, machine=False)) for new in current), key=len)
        news += outdated
        if not outdated or len(current) == 1:
            pool = set_up_like(old, current[0]) if outdated else old
            kept[likeness(pool)] = pool
    listing = Listing(kept.values())
    for pool in today:
        if twin := kept.get(likeness(pool)):
            news += (changed := changes(twin, pool))
            kept[likeness(pool)] = pool if changed else _confirmed(twin, pool)
        elif not listing.accounting_for(pool):
            kept[likeness(pool)] = pool
    return _Revision(list(kept.values()), [f"{_title(entry)} {clause}" for clause in news])


def _confirmed(old: Pool, new: Pool) -> Pool:
    """A node that was unwell when the file was written is known once it is seen well."""
    return replace(old, unknown_taints=False) if is_exact(old) and not new.unknown_taints else old


def _in_the_manner_of(sample: Pool, pool: Pool) -> Pool:
    """An entry that was written by hand goes on leaving the details of its machines open."""
    pool = replace(pool, platform=sample.platform)
    if is_exact(sample) or not is_exact(pool):
        return pool
    labels = {
        k: label for k, label in pool.labels.items() if k in sample.labels or not sample.label(k)
    }
    absent = sample.absent_labels - labels.keys()
    return replace(
        pool,
        labels=labels,
        open_labels=sample.open_labels,
        absent_labels=absent,
        unknown_taints=sample.unknown_taints,
        allocatable=None,
    )
