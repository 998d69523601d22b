"""A cluster's workloads against its nodes: one in a `Placement`, and all in a `Survey`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from placement_lint.model.cluster import Cluster
from placement_lint.model.document import Field
from placement_lint.model.finding import Severity
from placement_lint.model.pod import Mount, Pod, Selector, Toleration
from placement_lint.model.pool import ARCH, OS, ZONE, Pool, Taint
from placement_lint.model.workload import Claim, Workload
from placement_lint.scheduling.admission import claim_of, daemon_tolerations
from placement_lint.scheduling.budgets import Budgets
from placement_lint.scheduling.closest import Distance, Standing, distance
from placement_lint.scheduling.cluster_state import ClusterState, Daemon, Group
from placement_lint.scheduling.creation import Creation
from placement_lint.scheduling.gates import DAEMON_GATES, GATES, node_affinity, node_name, taints
from placement_lint.scheduling.gates.gate import Gate, Reason
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.labels import Verdict, singles_out
from placement_lint.scheduling.scaling import Scale
from placement_lint.scheduling.scheduler import Fit, Scheduler
from placement_lint.scheduling.tolerance import Eviction, evictions, first_tolerating, may_tolerate

_DEFAULT_SCHEDULERS = ("", "default-scheduler")


class Placement:
    """`pod` is the workload's pod after admission. Nothing is worked out until it is asked for."""

    def __init__(
        self, workload: Workload, index: ClusterIndex, creation: Creation, budgets: Budgets
    ) -> None:
        self.workload = workload
        self.pod = index.pods[workload]
        self.cluster = index.cluster
        self.index = index
        self.creation = creation
        self.budgets = budgets

    @cached_property
    def scale(self) -> Scale:
        return self.index.companions.scale(self.workload)

    @cached_property
    def scheduler(self) -> Scheduler:
        return self.index.scheduler_for(self.workload)

    @property
    def state(self) -> ClusterState:
        return self.scheduler.state

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        return self.scheduler.groups(self.pod)

    @property
    def tolerations(self) -> list[Toleration]:
        """Those that the manifest itself writes."""
        if self.workload.live:
            return [toleration for toleration in self.pod.tolerations if not toleration.added_by]
        return list(self.workload.pod.tolerations)

    def may_tolerate(self, taint: Taint) -> bool:
        """Whether the pod tolerates the taint, or has a toleration that could not be read."""
        return bool(first_tolerating(self.pod.tolerations, taint)) or may_tolerate(self.pod, taint)

    def evictions(self, group: Group) -> list[Eviction]:
        return evictions(self.pod, group.pool)

    def claim(self, mount: Mount) -> Claim | None:
        return claim_of(mount, self.workload, self.cluster)

    @property
    def pinned(self) -> bool:
        """Whether `nodeName` bypasses the scheduler."""
        named = self.pod.node_name or self.workload.at["nodeName"].unknown
        return bool(named) and not self.workload.is_daemon_set

    @property
    def node(self) -> Pool | None:
        """The known node on which a pinned pod runs."""
        running = self.pinned and not self.workload.finished
        return self.state.nodes.get(self.pod.node_name) if running else None

    @property
    def foreign(self) -> bool:
        """Whether another scheduler decides, of which we know nothing."""
        return self.pod.scheduler not in _DEFAULT_SCHEDULERS and not self.pinned

    def fit_of(self, gates: tuple[Gate, ...], pod: Pod | None = None) -> Fit:
        return Fit(pod or self.pod, self.scheduler, self.groups, gates)

    @cached_property
    def fit(self) -> Fit:
        """The verdict on the first pod."""
        return self.fit_of((node_name.GATE,) if self.pinned else GATES)

    @cached_property
    def selection(self) -> Fit:
        """The nodes that the pod asks for, by name and labels, whether or not they will have it."""
        return self.fit_of(
            (node_name.GATE,) if self.pinned else (node_name.GATE, node_affinity.GATE)
        )

    @cached_property
    def targets(self) -> Fit:
        """Where a DaemonSet's controller makes a pod. It sees nothing that admission adds."""
        template = replace(self.workload.pod, tolerations=daemon_tolerations(self.workload))
        return self.fit_of(DAEMON_GATES, template)

    @cached_property
    def usable(self) -> list[Group]:
        """The groups on which a pod may end up."""
        if self.workload.is_daemon_set:
            made = set(self.targets.passing)
            return [group for group in self.fit.passing if group in made]
        return self.fit.passing

    def blockers(self, group: Group) -> list[Reason]:
        """Every reason for which a group is closed."""
        unmade = self.targets.blockers(group) if self.workload.is_daemon_set else []
        return self.fit.blockers(group) or unmade

    @property
    def stranded(self) -> bool:
        """Whether nodes are known and none of them takes the pod."""
        idle = self.workload.finished or self.foreign
        return bool(self.cluster.pools) and not idle and not self.usable

    @property
    def certain(self) -> bool:
        """Whether nodes and pod spec are both complete, and there is a pod at all."""
        return self.cluster.complete and self.workload.complete and self.workload.replicas != 0

    @property
    def proven(self) -> bool:
        """Whether it is stranded beyond doubt."""
        return self.stranded and self.certain and not any(map(self._may_open, self.groups))

    def _may_open(self, group: Group) -> bool:
        """Whether only estimates close it, or DaemonSets that the pod may preempt."""
        if not (group.pool.machines or group.pool in self.state.daemons):
            return False
        own = self.index.companions.priority(self.workload)

        def may_yield(daemon: Daemon) -> bool:
            is_lower = own is None or daemon.priority is None or daemon.priority < own
            return (is_lower and bool(self.pod.priority_class)) or not daemon.workload.complete

        blockers = self.blockers(group)
        return bool(blockers) and all(
            r.estimated or any(map(may_yield, r.daemons)) for r in blockers
        )

    @property
    def severity(self) -> Severity:
        """How grave it is that the workload is stranded."""
        return Severity.ERROR if self.proven else Severity.WARNING

    def stranded_by(self, cause: Field) -> bool:
        """Whether it is stranded, and this field of the pod or of a node closes the closest."""
        reasons = self.blockers(self.closest) if self.stranded else ()
        fields = (field for reason in reasons for field in (reason.asked, reason.offered))
        return any(field is not None and field.node is cause.node for field in fields)

    @cached_property
    def aims(self) -> Selector:
        """The demands that send the pod to particular nodes, rather than to any ordinary one."""
        return tuple(demand for demand in self.pod.demands if singles_out(demand))

    @property
    def sees_all_it_can_use(self) -> bool:
        """Whether the inventory seems complete, or the pod asks for a declared pool by a label."""
        selected = [group.pool for group in self.selection.passing]
        return self.cluster.seems_complete or any(
            demand.key not in (OS, ARCH, ZONE)
            and all(not pool.is_node and demand.key in pool.labels for pool in selected)
            for demand in self.aims
        )

    def kept_off(self) -> Iterator[tuple[Group, Taint]]:
        """The untolerated taints of the nodes that the pod selects.

        A pinned pod meets only those that evict it from its node.
        """
        if self.workload.finished:
            return
        fit = self.fit_of((taints.GATE,))
        for group in self.selection.passing:
            if self.pinned:
                ends = self.evictions(group) if self.node in group.members else []
                yield from ((group, end.taint) for end in ends if end.toleration is None)
            elif fit.verdicts[group] is Verdict.CLOSED:
                yield from ((group, r.taint) for r in fit.blockers(group) if r.taint)

    def distance(self, group: Group) -> Distance:
        return distance(self.pod, group.pool, self.blockers(group), self.cluster.settings)

    def asks_for(self, group: Group) -> bool:
        """Whether the pod's selector, tolerations or requests name these nodes."""
        return self.distance(group).standing is Standing.ASKED_FOR

    @cached_property
    def closest(self) -> Group:
        """Of the groups that the pod selects, the one that its author most likely meant."""
        made = self.targets.passing if self.workload.is_daemon_set else []
        candidates = made or self.selection.passing or self.groups
        return min(candidates, key=lambda group: (self.distance(group), group.pool.name))

    @cached_property
    def event(self) -> str | None:
        """The FailedScheduling tally as Kubernetes words it; None unless the scheduler gives up."""
        if not self.stranded or self.pinned or self.workload.is_daemon_set:
            return None
        names = node_affinity.names_asked(self.pod)
        tally: Counter[str] = Counter()
        sizes = {g: len(g.members) if g.pool.is_node else g.pool.min_size for g in self.groups}
        if not any(sizes.values()):  # All pools scale from zero: count a node of each.
            sizes = {group: len(group.members) for group in self.groups}
        for group, size in sizes.items():
            tally.update(dict.fromkeys(self._events(group, names), size))
        summary = ", ".join(sorted(f"{count} {text}" for text, count in tally.items() if count))
        if names == set():
            summary = "pod affinity terms conflict"
        return f"0/{sum(sizes.values())} nodes are available: {summary}."

    def _events(self, group: Group, names: set[str] | None) -> list[str]:
        """A node is counted under its first failed filter, which only for resources has several."""
        if names is not None and group.pool.name not in names:
            return ["node(s) didn't satisfy plugin(s) [NodeAffinity]"]
        for gate, reasons in self.fit.by_gate(group).items():
            if events := [reason.event for reason in reasons if reason.closed]:
                return events if gate == "resources" else events[:1]
        return []


class Survey:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.index = ClusterIndex(cluster)
        self.budgets = Budgets(self.index)
        shared = self.index, Creation(self.index), self.budgets
        self.placements = [Placement(workload, *shared) for workload in cluster.workloads]
