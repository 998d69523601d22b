"""An upper bound on the replicas that can be placed, which holds for every order of placement.

Each hard rule caps what the nodes of a domain can hold. Whatever is unknown is taken as open.
With one topology rule the bound is exact.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from placement_lint.model.machine import Machine
from placement_lint.model.pod import HostPort, PodTerm, Request, Spread
from placement_lint.model.pool import HOSTNAME, KARPENTER
from placement_lint.scheduling.cluster_state import Group, domain_of
from placement_lint.scheduling.gates import resources, spread
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.machines import machines_for, most_in_pool, most_nodes
from placement_lint.scheduling.peers import incoming_term_matches, spread_counts
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.resources import needs_of

Limit = PodTerm | Spread | HostPort | Request
"""A part of the pod that caps its replicas."""


def limits_of(placement: Placement) -> list[Limit]:
    """The pod's hard rules that bear on its own replicas."""
    pod = placement.pod
    repelling = (
        term
        for term in pod.anti_affinity
        if term.required and incoming_term_matches(term, pod, pod, placement.state) is Verdict.OPEN
    )
    spreading = (s for s in pod.spreads if s.required and spread_counts(s, pod, pod))
    return [*repelling, *spreading, *pod.host_ports[:1], *(r for r in pod.requests if r.milli)]


@dataclass(slots=True)
class _Partition:
    """Caps by domain. A pool that spans zones is in several; one in none is not held back."""

    domains: dict[Group, tuple[str, ...]]
    caps: dict[str, float]


@dataclass(slots=True)
class Capacity:
    """`most` replicas fit under `limits`. `held_back` are closed groups that a spread counts.

    From `enough` upwards, `most` says only that there is room for that many.
    """

    placement: Placement
    limits: Sequence[Limit]
    enough: float = math.inf
    most: float = field(init=False)
    held_back: list[Group] = field(init=False, default_factory=list)
    _needs: dict[str, int] = field(init=False)
    _rooms: dict[Group, Mapping[Machine | None, float]] = field(init=False, default_factory=dict)
    _per_node: dict[Group, float] = field(init=False)
    _partitions: list[_Partition] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        placement = self.placement
        self._needs = needs_of(limit for limit in self.limits if isinstance(limit, Request))
        one_each = any(isinstance(limit, HostPort) for limit in self.limits)
        spreads = [limit for limit in self.limits if isinstance(limit, Spread)]
        self._per_node = {
            group: min(self._room(group), 1 if one_each else math.inf)
            for group in _open_in_time(placement)
            if all(group.pool.label(s.topology_key) for s in placement.pod.spreads if s.required)
        }
        for limit in self.limits:
            if isinstance(limit, PodTerm):
                self._repel(limit.topology_key)
        for limit in spreads:
            self._spread(limit)
        self.most = self._bound(self._per_node)

    def _room(self, group: Group) -> float:
        """How many pods a node holds. Where nothing caps the nodes, their size cannot matter."""
        pool, state = group.pool, self.placement.state
        machines: tuple[Machine | None, ...] = (None,)
        if pool.machines and (pool.limits or pool.max_size is not None):
            types = machines_for(self.placement.pod, pool)
            has_enough_nodes = any(
                most_nodes(pool, one) >= self.enough
                and resources.room(self._needs, pool, state, one)
                for one in types
            )
            machines = types if types and not has_enough_nodes else machines
        self._rooms[group] = {m: resources.room(self._needs, pool, state, m) for m in machines}
        return max(self._rooms[group].values())

    def _total(self, group: Group) -> float:
        pool, per_node = group.pool, self._per_node.get(group, 0)
        if pool.is_node or not per_node:
            return per_node * len(group.members)
        rooms = {machine: min(room, per_node) for machine, room in self._rooms[group].items()}
        caps = (one.milli // need for one in pool.limits if (need := self._needs.get(one.resource)))
        return min([most_in_pool(pool, rooms), *caps])

    def _bound(self, groups: Iterable[Group]) -> float:
        totals = {group: self._total(group) for group in groups}
        bounds = [sum(totals.values())]
        for partition in self._partitions:
            wanted: Counter[str] = Counter()
            free: float = 0
            for group, total in totals.items():
                domains = partition.domains.get(group, ())
                free += 0 if domains else total
                wanted.update(dict.fromkeys(domains, total))
            bounds.append(
                free + sum(min(n, partition.caps[domain]) for domain, n in wanted.items())
            )
        return min(bounds)

    def _repel(self, key: str) -> None:
        """One replica in each domain. A node without the label takes any number."""
        domains = {}
        for group in self._per_node:
            if _is_own_domain(group, key):
                self._per_node[group] = min(self._per_node[group], 1)
            else:
                domains[group] = _domains(group, key)
        if domains:
            caps = {domain: 1.0 for values in domains.values() for domain in values}
            self._partitions.append(_Partition(domains, caps))

    def _spread(self, constraint: Spread) -> None:
        """No domain ends more than `maxSkew` above what the poorest counted domain can reach."""
        placement, key = self.placement, constraint.topology_key
        if any(not _is_own_domain(g, key) and not _domains(g, key) for g in self._per_node):
            return  # A pool of unknown domains might fill any of them.
        running = spread.population(placement.pod, constraint, placement.state)
        counts = spread.counting(placement.pod, constraint, placement.state)
        counted = {
            g: verdict
            for g in placement.groups
            if (verdict := counts(g.pool)) is not Verdict.CLOSED
        }
        sure = [g for g, v in counted.items() if v is Verdict.OPEN and self._is_there(g, key)]
        members: dict[str, list[Group]] = {}
        for group in self._per_node:
            for domain in () if _is_own_domain(group, key) else _domains(group, key):
                members.setdefault(domain, []).append(group)
        reach = {domain: self._bound(groups) for domain, groups in members.items()}

        def already(group: Group) -> int:
            return running[domain_of(group.pool, key) or ""]

        def fullest(group: Group) -> float:
            if _is_own_domain(group, key):
                return already(group) + self._per_node.get(group, 0)
            if not group.pool.min_size:
                return min(running[one] + reach.get(one, 0) for one in _domains(group, key))
            domain = domain_of(group.pool, key)
            return math.inf if domain is None else already(group) + reach.get(domain, 0)

        heights = {group: fullest(group) for group in sure}
        floor = min(heights.values(), default=math.inf)
        self.held_back += (g for g in sure if heights[g] == floor and g not in self._per_node)
        if _count_domains(counted, key) < constraint.min_domains or self._crowds(
            sure, key, running
        ):
            floor = 0
        ceiling = floor + constraint.max_skew
        for group in self._per_node:
            if _is_own_domain(group, key):
                self._per_node[group] = min(self._per_node[group], max(ceiling - already(group), 0))
        if members:
            caps = {d: min(reach[d], max(ceiling - running[d], 0)) for d in members}
            domains = {g: _domains(g, key) for groups in members.values() for g in groups}
            self._partitions.append(_Partition(domains, caps))

    def _is_there(self, group: Group, key: str) -> bool:
        """Karpenter counts the domains of its empty pools too. The scheduler does not, so that
        tells only where Karpenter must launch a node for every replica.
        """
        if group.pool.min_size or group.pool.autoscaler != KARPENTER:
            return bool(group.pool.min_size)
        launched = (g.pool.autoscaler == KARPENTER and n <= 1 for g, n in self._per_node.items())
        return bool(_domains(group, key)) and all(launched)

    def _crowds(self, counted: list[Group], key: str, running: Counter[str]) -> bool:
        """Whether some domain holds more empty nodes than replicas, so that one stays empty."""
        for partition in self._partitions:
            nodes: Counter[str] = Counter()
            for group in counted:
                domains = partition.domains.get(group, ())
                empty = not running[domain_of(group.pool, key) or ""]
                if len(domains) == 1 and empty and _is_own_domain(group, key):
                    nodes[domains[0]] += len(group.members) * group.pool.min_size
            if any(count > partition.caps[domain] for domain, count in nodes.items()):
                return True
        return False


def _open_in_time(placement: Placement) -> list[Group]:
    """A node that running pods have filled up to the skew opens again as replicas fill the rest."""
    pod = placement.pod
    levelling = [s.at for s in pod.spreads if s.required and spread_counts(s, pod, pod)]
    if not (levelling and placement.state.residents):
        return placement.usable
    return [
        group
        for group in placement.groups
        if all(reason.asked in levelling for reason in placement.blockers(group))
    ]


def _is_own_domain(group: Group, key: str) -> bool:
    return key == HOSTNAME and group.distinct_hostnames


def _domains(group: Group, key: str) -> tuple[str, ...]:
    """The domains that the group's nodes lie in; none if that is unknown, or they lie in none."""
    label = group.pool.label(key)
    return label.values or () if label and not label.optional else ()


def _count_domains(groups: Iterable[Group], key: str) -> float:
    """At most how many there can be."""
    named: set[str] = set()
    others: float = 0
    for group in groups:
        if _is_own_domain(group, key) or not _domains(group, key):
            size = group.pool.max_size
            others += math.inf if size is None else size * len(group.members)
        else:
            named.update(_domains(group, key))
    return len(named) + others
