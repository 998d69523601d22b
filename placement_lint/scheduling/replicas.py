"""How many replicas get a node, and whether a rolling update finds room for its surge pod."""

from collections import Counter
from dataclasses import replace

from placement_lint.model.pod import HostPort, PodTerm, Request, Spread
from placement_lint.model.pool import Pool
from placement_lint.model.prose import counted, listed
from placement_lint.model.quantity import format_milli
from placement_lint.model.record import record
from placement_lint.model.workload import REVISION
from placement_lint.scheduling.capacity import Capacity, Limit, limits_of
from placement_lint.scheduling.cluster_state import Group, domain_of
from placement_lint.scheduling.gates import GATES
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.peers import incoming_term_matches
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.scheduler import Fit, Scheduler

_MOST_SIMULATED = 20_000
"""Replicas times nodes. Beyond this the bound stands in for placing them one by one."""


@record
class Shortfall:
    """At most `most` pods fit. `limits` combine to that end, with the closed groups `held_back`."""

    most: int
    limits: tuple[Limit, ...]
    held_back: tuple[Group, ...]

    def cause(self, placement: Placement) -> str:
        """A clause that names the rules and nodes that combine."""
        rules = listed(map(describe, self.limits)) or "the number of pod slots"
        allow = "allow" if len(self.limits) > 1 else "allows"
        if not self.held_back:
            pools = [group.pool for group in placement.usable]
            where = listed(map(at_its_largest, pools), limit=2)
            if any(pool.is_node for pool in pools):
                where = "the nodes that it can use"
            is_crowded = any(pool in placement.state.daemons for pool in pools)
            if is_crowded and all(isinstance(limit, Request) for limit in self.limits):
                where += " and beside the DaemonSets there"
            return f"on {where}, {rules} {allow} no more"
        group = self.held_back[0]
        why = listed(reason.text for reason in placement.blockers(group))
        keys = (limit.topology_key for limit in self.limits if isinstance(limit, Spread))
        domain = domain_of(group.pool, next(keys, ""))
        empty = (
            f"the domain {domain}, of {group}," if domain and domain != group.pool.name else group
        )
        return f"{rules} still counts {empty} as empty, though {why}"


def at_its_largest(pool: Pool) -> str:
    if pool.limits:
        limits = listed(f"{format_milli(one.milli)} {one.resource}" for one in pool.limits)
        return f"{pool} within its limit of {limits}"
    is_sized = pool.max_size and not pool.is_node
    return f"{pool} at {counted(pool.max_size or 0, 'node')}" if is_sized else str(pool)


def describe(limit: Limit) -> str:
    match limit:
        case PodTerm():
            return f"the anti-affinity on {limit.topology_key}"
        case Spread():
            domains = f" and minDomains {limit.min_domains}" if limit.min_domains > 1 else ""
            return f"the spread over {limit.topology_key} with maxSkew {limit.max_skew}{domains}"
        case HostPort():
            return f"the host port {limit.port}"
        case Request():
            return f"the request for {format_milli(limit.milli)} of {limit.resource}"


def _is_scheduled(placement: Placement) -> bool:
    workload = placement.workload
    return (
        (workload.whole or not workload.disabled)
        and not (workload.is_daemon_set or placement.pinned or placement.foreign)
        and bool(placement.cluster.pools and placement.usable)
    )


def _shortfall(placement: Placement, limits: list[Limit], wanted: int) -> Shortfall | None:
    capacity = Capacity(placement, limits, wanted)
    if capacity.most >= wanted:
        return None
    needed = limits
    for limit in reversed(limits):  # Keep only the limits without which more would fit.
        others = [other for other in needed if other is not limit]
        if Capacity(placement, others).most <= capacity.most:
            needed = others
    held_back = Capacity(placement, needed).held_back
    return Shortfall(int(capacity.most), tuple(needed), tuple(dict.fromkeys(held_back)))


def shortfall(placement: Placement, wanted: int | None = None) -> Shortfall | None:
    """Proof that the first pod fits, and a later one is made and does not."""
    wanted = wanted or placement.scale.wanted
    if wanted is None or wanted < 2 or not _is_scheduled(placement):
        return None
    made = placement.creation.most_made(placement.workload, wanted)
    return _shortfall(placement, limits_of(placement), made)


def surge_shortfall(placement: Placement) -> Shortfall | None:
    """Proof that the replicas leave no room for one more, while no old pod may leave first."""
    workload, rollout = placement.workload, placement.workload.rollout
    if not (rollout and workload.replicas and _is_scheduled(placement)) or rollout.unavailable:
        return None
    # A rule that is keyed by revision does not hold between old and new pods.
    revised = {key for key, value in placement.pod.labels.items() if value == REVISION}
    limits = limits_of(placement)
    across = [
        limit
        for limit in limits
        if not isinstance(limit, PodTerm | Spread) or revised.isdisjoint(limit.match_label_keys)
    ]
    stuck = _shortfall(placement, across, workload.replicas + 1)
    if not stuck and (term := _bars_new_revision(placement, revised)):
        stuck = Shortfall(workload.replicas, (term,), ())
    return stuck if stuck and not shortfall(placement) else None


def _bars_new_revision(placement: Placement, revised: set[str]) -> PodTerm | None:
    """An anti-affinity to other revisions alone, where all usable nodes lie in one domain."""
    pod = placement.pod
    for term in pod.anti_affinity:
        if term.required and not revised.isdisjoint(term.mismatch_label_keys):
            old = replace(pod, labels={**pod.labels, **dict.fromkeys(revised, "")})
            nodes = (node for group in placement.usable for node in group.members)
            domains = {domain_of(node, term.topology_key) for node in nodes}
            repels = incoming_term_matches(term, pod, old, placement.state) is Verdict.OPEN
            if repels and len(domains) == 1 and None not in domains:
                return term
    return None


def counts(placement: Placement) -> tuple[int | None, int | None]:
    """How many pods are wanted, and how many of those get a node."""
    workload, pools = placement.workload, placement.cluster.pools
    if not (workload.is_daemon_set and all(group.pool.is_node for group in placement.groups)):
        return placement.scale.wanted, placed(placement)
    wanted, fitting = (
        sum(len(group.members) for group in groups) if pools else None
        for groups in (placement.targets.passing, placement.usable)
    )
    return wanted, fitting and placement.creation.most_made(workload, fitting)


def placed(placement: Placement) -> int | None:
    """The replicas that get a node, with unknown gates taken as open. None if it cannot be told."""
    workload, pools = placement.workload, placement.cluster.pools
    wanted = placement.scale.wanted
    if wanted is None or not workload.whole:
        return None
    if placement.creation.refusal(workload):
        return 0
    if not pools or placement.foreign:
        return None
    wanted = placement.creation.most_made(workload, wanted)
    if not _is_scheduled(placement):
        return wanted if placement.usable else 0
    limits = limits_of(placement)
    rules = sum(isinstance(limit, PodTerm | Spread) for limit in limits)
    interacting = rules > 1 or any(term.required for term in placement.pod.affinity)
    most = int(min(wanted, Capacity(placement, limits, wanted).most))
    if interacting and most * len(pools) <= _MOST_SIMULATED and all(p.is_node for p in pools):
        return one_after_another(placement, most)
    return most


def one_after_another(placement: Placement, wanted: int) -> int:
    """Place replicas through the gates, each on the open node that has the fewest so far."""
    state, pod = placement.state, placement.pod
    hosted: Counter[str] = Counter()
    for count in range(wanted):
        scheduler = Scheduler(state)
        passing = Fit(pod, scheduler, scheduler.groups(pod), GATES).passing
        if not passing:
            return count
        node = min((group.pool for group in passing), key=lambda n: (hosted[n.name], n.name))
        hosted[node.name] += 1
        state = state.adding(replace(pod, node_name=node.name), node)
    return wanted
