"""What the scheduler sees of a cluster: its nodes, and the pods that already run on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from placement_lint.model.origins import inputs_of, terraform_target
from placement_lint.model.pod import Pod
from placement_lint.model.pool import HOSTNAME, Pool
from placement_lint.model.record import entity
from placement_lint.model.version import Version
from placement_lint.model.workload import Workload
from placement_lint.scheduling.resources import needs_of


@dataclass(frozen=True, eq=False)
class Group:
    """Nodes that no gate can tell apart, so that judging the first judges them all."""

    members: tuple[Pool, ...]
    distinct_hostnames: bool = True
    """Each node has a hostname label, and no other node has the same."""

    @property
    def pool(self) -> Pool:
        return self.members[0]

    def __str__(self) -> str:
        others = len(self.members) - 1
        return f"{self.pool} (and {others:,} like it)" if others else str(self.pool)

    @cached_property
    def paths(self) -> frozenset[str]:
        """The files that declare the members, and those that a program made them from."""
        places = [member.at for member in self.members]
        read = (
            inputs_of(at.document)
            for at in places
            if at.document.template or terraform_target(at.document)
        )
        return frozenset(at.trace().field.span.path for at in places).union(*read)


@entity
class Daemon:
    """A DaemonSet's pod, which every node of a pool has. A priority of None is not known."""

    workload: Workload
    pod: Pod
    priority: int | None


Daemons = tuple[Daemon, ...]


@dataclass(frozen=True, eq=False)
class ClusterState:
    """`keys` are the node labels that any pod asks about. `expected` pods are not running yet.

    Unless the input `lists_pods`, nodes are taken as empty, and the pods that an affinity seeks
    may be anywhere.
    """

    pools: tuple[Pool, ...]
    keys: frozenset[str]
    version: Version
    residents: Mapping[str, tuple[Pod, ...]] = field(default_factory=dict)
    lists_pods: bool = False
    expected: tuple[Pod, ...] = ()
    namespace_labels: Callable[[str], Mapping[str, str] | None] = lambda name: None
    daemons: Mapping[Pool, Daemons] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> dict[Pool, int]:
        """Each pool's position, which tells apart those of one name."""
        return {pool: number for number, pool in enumerate(self.pools)}

    @cached_property
    def nodes(self) -> dict[str, Pool]:
        return {pool.name: pool for pool in self.pools if pool.is_node}

    @cached_property
    def has_fargate(self) -> bool:
        return any(pool.serves is not None for pool in self.pools)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        hostnames = Counter(_hostname(pool) for pool in self.pools)
        keys = sorted(self.keys - {HOSTNAME})
        alike: dict[tuple[bool, Hashable], list[Pool]] = {}
        for pool in self.pools:
            hostname = _hostname(pool)
            distinct = hostnames[hostname] == 1 if hostname else pool.label(HOSTNAME) is not None
            signature: Hashable = pool
            if pool.is_node and pool.name not in self.residents:
                signature = (
                    tuple(map(pool.labels.get, keys)),
                    bool(hostname) if distinct else hostname,
                    pool.open_labels,
                    self.daemons.get(pool),
                    pool.taints,
                    pool.unknown_taints,
                    pool.cordon is None,
                    pool.allocatable and frozenset(pool.allocatable.items()),
                    pool.machines and pool.machines.types,
                )
            alike.setdefault((distinct, signature), []).append(pool)
        return tuple(Group(tuple(members), distinct) for (distinct, _), members in alike.items())

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[Group, Pool]]]:
        """Nodes that share a group, by name and by hostname."""
        index: dict[str, list[tuple[Group, Pool]]] = {}
        for group in self.groups:
            for node in group.members if len(group.members) > 1 else ():
                for name in {node.name, _hostname(node) or node.name}:
                    index.setdefault(name, []).append((group, node))
        return index

    def groups_apart(self, names: Collection[str]) -> tuple[Group, ...]:
        """The groups, with each node of these names or hostnames in one of its own."""
        named: dict[Group, dict[Pool, None]] = {}
        for name in sorted(names):
            for group, node in self._by_name.get(name, ()):
                named.setdefault(group, {})[node] = None
        if not named:
            return self.groups
        groups = []
        for group in self.groups:
            apart = named.get(group, {})
            groups += [replace(group, members=(node,)) for node in apart]
            if not apart:
                groups.append(group)
            elif rest := tuple(node for node in group.members if node not in apart):
                groups.append(replace(group, members=rest))
        return tuple(groups)

    def running(self) -> Iterator[tuple[Pool, Pod]]:
        for name, pods in self.residents.items():
            if node := self.nodes.get(name):
                yield from ((node, pod) for pod in pods)

    def on(self, pool: Pool) -> tuple[Pod, ...]:
        return self.residents.get(pool.name, ()) if pool.is_node else ()

    def occupants(self, pool: Pool) -> tuple[Pod, ...]:
        """The pods that take room and ports on a node: those that run there, and its daemons."""
        return (*self.on(pool), *(daemon.pod for daemon in self.daemons.get(pool, ())))

    @cached_property
    def _taken(self) -> dict[Pool, Counter[str]]:
        return {}

    def taken(self, pool: Pool) -> Counter[str]:
        """What its occupants take from a node."""
        if pool not in self._taken:
            self._taken[pool] = Counter()
            for pod in self.occupants(pool):
                self._taken[pool].update(needs_of(pod.requests))
        return self._taken[pool]

    def adding(self, pod: Pod, node: Pool) -> ClusterState:
        return replace(self, residents={**self.residents, node.name: (*self.on(node), pod)})

    def without(self, pods: Iterable[Pod]) -> ClusterState:
        residents = dict(self.residents)
        for pod in pods:
            if others := tuple(p for p in residents.pop(pod.node_name, ()) if p is not pod):
                residents[pod.node_name] = others
        return replace(self, residents=residents)


def _hostname(pool: Pool) -> str | None:
    label = pool.labels.get(HOSTNAME)
    return label.value if label else None


def domain_of(node: Pool, key: str) -> str | None:
    """The node's value of a topology label; None if it has none, or that is not known."""
    label = node.label(key)
    if label and label.value is None and key == HOSTNAME and node.is_node:
        return node.name
    return label.value if label else None
