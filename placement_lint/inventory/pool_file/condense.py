"""Pools to the entries of a pool file. A dump of Nodes loses all that changes from day to day."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from placement_lint.inventory.declarations.node import managing_pool
from placement_lint.inventory.known_labels import known_labels
from placement_lint.inventory.pool_file.format import Entry
from placement_lint.model.cluster import Cluster
from placement_lint.model.pool import EVERY_LABEL, HOSTNAME, Label, Pool
from placement_lint.model.settings import Settings
from placement_lint.scheduling.tolerance import UNSCHEDULABLE

_ROLE = "node-role.kubernetes.io/"
# Machines of one type differ a little in memory, with their firmware and kernel.
_CAPACITY_JITTER = 0.05


def condense(clusters: Iterable[Cluster]) -> list[Entry]:
    """An entry for each declared pool, each managed pool of Nodes, and each role of the others."""
    entries: dict[tuple[str, str], Entry] = {}
    repeats: dict[tuple[str, str], int] = {}
    for cluster in clusters:
        for name, pools in _groups(cluster):
            key = (cluster.name or pools[0].cluster, name)
            while key in entries:
                repeats[key[0], name] = repeats.get((key[0], name), 1) + 1
                key = (key[0], f"{name}-{repeats[key[0], name]}")
            entries[key] = Entry(key[1], key[0], pools)
    return [entries[key] for key in sorted(entries)]


def family(node: Pool) -> str:
    """The name of a Node's managed pool; for any other, its roles."""
    if node.managed:
        return managing_pool(node)
    roles = sorted(key.removeprefix(_ROLE) for key in node.labels if key.startswith(_ROLE))
    return "-".join(roles) or "nodes"


def anonymous(node: Pool) -> Pool:
    """Any node like this one, whatever its name."""
    names = {node.name, node.labels[HOSTNAME].value if HOSTNAME in node.labels else None} - {None}
    labels = {
        key: Label(label.at, None)
        if label.value in names and key not in known_labels().pool_names
        else label
        for key, label in node.labels.items()
    }
    labels[HOSTNAME] = Label(node.at, None)
    return replace(node, kind="pool", labels=labels, cordon=None, min_size=0, max_size=None)


def likeness(pool: Pool) -> tuple[object, ...]:
    """Equal for pools with the same labels and taints."""
    return frozenset(pool.labels.items()), frozenset(pool.taints)


def similar_capacity(one: Mapping[str, int], other: Mapping[str, int]) -> bool:
    pairs = ((one.get(resource, 0), other.get(resource, 0)) for resource in {*one, *other})
    return all(abs(a - b) <= _CAPACITY_JITTER * max(a, b) for a, b in pairs)


def _groups(cluster: Cluster) -> Iterator[tuple[str, tuple[Pool, ...]]]:
    families: dict[tuple[bool, str, str], list[Pool]] = {}
    for pool in cluster.pools:
        if not pool.is_node:
            yield pool.name, (pool,)
            continue
        node = _settled(pool, cluster.settings)
        if node.stub and not cluster.complete:
            node = replace(node, open_labels=(EVERY_LABEL,), unknown_taints=True)
        families.setdefault((node.managed, family(node), node.cluster), []).append(node)
    for (managed, name, _), nodes in sorted(families.items(), key=lambda item: item[0]):
        nodes = _without_passing_labels(nodes)
        yield name, _variants(nodes) if managed else tuple(nodes)


def _settled(node: Pool, settings: Settings) -> Pool:
    """The node without the taints that come and go.

    Leaving them out must not open a node that is closed today, so its taints become unknown.
    """
    lasting, passing, cordon = [], [], node.cordon
    for taint in node.taints:
        if taint.key == UNSCHEDULABLE and (taint.value, taint.effect) == ("", "NoSchedule"):
            cordon = cordon or taint.at
        elif settings.role(taint.key) in ("condition", "startup"):
            passing.append(taint)
        else:
            lasting.append(taint)
    unknown = node.unknown_taints or any(taint.repels for taint in passing)
    capacity = {name: amount for name, amount in (node.allocatable or {}).items() if amount}
    return replace(
        node,
        taints=tuple(lasting),
        cordon=cordon,
        unknown_taints=unknown,
        allocatable=capacity or node.allocatable,
    )


def _without_passing_labels(nodes: list[Pool]) -> list[Pool]:
    passing = known_labels().passing
    seen = {key for node in nodes for key in node.labels}
    opened = tuple(prefix for prefix in passing if any(key.startswith(prefix) for key in seen))
    dropped = {key for key in seen if key.startswith(opened)}
    return [
        replace(
            node,
            labels={key: label for key, label in node.labels.items() if key not in dropped},
            open_labels=node.open_labels + opened,
        )
        for node in nodes
    ]


def _variants(nodes: list[Pool]) -> tuple[Pool, ...]:
    """One pool for each combination of labels and taints: merging them would invent nodes."""
    alike: dict[tuple[object, ...], list[Pool]] = {}
    for node in nodes:
        # A cordoned node of a managed pool is on its way out, and says nothing of the next one.
        variant = replace(anonymous(node), unknown_taints=node.unknown_taints or bool(node.cordon))
        alike.setdefault(likeness(variant), []).append(variant)
    return tuple(
        replace(
            pools[0],
            unknown_taints=all(pool.unknown_taints for pool in pools),
            allocatable=_shared_capacity(pools),
        )
        for pools in alike.values()
    )


def _shared_capacity(pools: list[Pool]) -> dict[str, int] | None:
    """The most that any of them has, if they are much the same."""
    capacities = [pool.allocatable or {} for pool in pools]
    names = {name for capacity in capacities for name in capacity}
    most = {name: max(capacity.get(name, 0) for capacity in capacities) for name in names}
    return most if most and all(similar_capacity(most, each) for each in capacities) else None
