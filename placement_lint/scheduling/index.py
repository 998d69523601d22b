"""What is worked out once for a cluster, and looked up for each of its workloads."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from placement_lint.model.cluster import Cluster
from placement_lint.model.pod import Pod, Requirement
from placement_lint.model.policies import LimitRange
from placement_lint.model.pool import Pool, Taint
from placement_lint.model.workload import REVISION, Workload
from placement_lint.scheduling.admission import admit
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.companions import Companions
from placement_lint.scheduling.daemons import daemons_of
from placement_lint.scheduling.limit_ranges import with_defaults
from placement_lint.scheduling.near_misses import NearMisses
from placement_lint.scheduling.scheduler import Scheduler, label_keys

Key = TypeVar("Key", bound=Hashable)


class ClusterIndex:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.companions = Companions(cluster)

    @cached_property
    def pods(self) -> dict[Workload, Pod]:
        """Each workload's pod after admission."""
        platforms = sorted({pool.platform for pool in self.cluster.pools})
        pods = {one: admit(one, self.cluster, platforms) for one in self.cluster.workloads}
        for one in pods if self.companions.every(LimitRange) else ():
            ranges, _ = self.companions.in_namespace(LimitRange, one)
            pods[one] = pods[one] if one.live else with_defaults(pods[one], ranges)
        return pods

    @cached_property
    def workloads(self) -> dict[Pod, Workload]:
        return {pod: workload for workload, pod in self.pods.items()}

    def fewest_pods(self, workload: Workload) -> int:
        """How many it surely has. For a DaemonSet, on the nodes that are always there."""
        if not workload.is_daemon_set:
            scale = self.companions.scale(workload)
            return (scale.autoscaler.least if scale.autoscaler else scale.least) or 0
        return sum(
            1 if pool.is_node else pool.min_size
            for pool, daemons in self.scheduler.state.daemons.items()
            if any(daemon.workload is workload for daemon in daemons)
        )

    @cached_property
    def taints(self) -> dict[Taint, list[Pool]]:
        """Each lasting taint of the known nodes, with the pools that carry it."""
        carriers: dict[Taint, list[Pool]] = {}
        for pool in self.cluster.pools:
            for taint in pool.taints:
                carriers.setdefault(taint, []).append(pool)
        return carriers

    @cached_property
    def startup_taints(self) -> set[Taint]:
        return {taint for pool in self.cluster.pools for taint in pool.startup_taints}

    @cached_property
    def has_unknown_taints(self) -> bool:
        return any(pool.unknown_taints for pool in self.cluster.pools)

    @cached_property
    def label_values(self) -> dict[str, dict[str, list[Pool]]]:
        """Each label key of the known nodes, its values, and the pools that offer each."""
        index: dict[str, dict[str, list[Pool]]] = {}
        for pool in self.cluster.pools:
            for key, label in pool.labels.items():
                values = index.setdefault(key, {})
                for value in label.values or ():
                    values.setdefault(value, []).append(pool)
        return index

    @cached_property
    def near_misses(self) -> NearMisses:
        return NearMisses(self.cluster, self.label_values)

    @cached_property
    def by_pod_label(self) -> dict[tuple[str, str], list[Workload]]:
        """The whole workloads whose pods carry each label and value."""
        return self._by(lambda pod: pod.labels.items())

    @cached_property
    def by_demand(self) -> dict[Requirement, list[Workload]]:
        return self._by(lambda pod: pod.demands)

    @cached_property
    def by_toleration_key(self) -> dict[str, list[Workload]]:
        return self._by(lambda pod: (toleration.key for toleration in pod.tolerations))

    @cached_property
    def usual_toleration_keys(self) -> dict[str, None]:
        return _usual(self.by_toleration_key)

    @cached_property
    def valued_toleration_keys(self) -> set[str]:
        """Those to which some workload gives a value."""
        return {one.key for pod in self.pods.values() for one in pod.tolerations if one.value}

    @cached_property
    def usual_demands(self) -> dict[Requirement, None]:
        return _usual(self.by_demand)

    @cached_property
    def fragment_names(self) -> set[str]:
        """What the releases and resources whose pods are not known are called."""
        titles = (str(one) for one in self.cluster.workloads if not one.whole)
        return {name for title in titles for name in re.findall(r"[\w-]+", title)}

    def _by(self, keys: Callable[[Pod], Iterable[Key]]) -> dict[Key, list[Workload]]:
        index: dict[Key, list[Workload]] = {}
        for workload, pod in self.pods.items():
            for key in dict.fromkeys(keys(pod)):
                index.setdefault(key, []).append(workload)
        return index

    @cached_property
    def scheduler(self) -> Scheduler:
        """For nodes with their running pods and their daemons."""
        bare, priority = self._without_daemons, self.companions.priority
        daemons = daemons_of(self.pods, bare, priority) if self.cluster.pools else {}
        return Scheduler(replace(bare.state, daemons=daemons)) if daemons else bare

    @cached_property
    def _without_daemons(self) -> Scheduler:
        residents: dict[str, tuple[Pod, ...]] = {}
        expected = []
        keys = {demand.key for r in self.cluster.settings.reserved for demand in r.nodes}
        for workload, pod in self.pods.items():
            keys |= label_keys(pod)
            if _is_running(workload):
                residents[pod.node_name] = (*residents.get(pod.node_name, ()), pod)
            elif workload.whole and workload.kind != "Pod" and not workload.live:
                expected.append(pod)
        state = ClusterState(
            self.cluster.pools,
            frozenset(keys),
            self.cluster.settings.version,
            residents,
            bool(residents),
            tuple(expected),
            self._namespace_labels,
        )
        return Scheduler(state)

    def scheduler_for(self, workload: Workload) -> Scheduler:
        """A controller's running pods are its own replicas, not rivals for their room."""
        scheduler, own = self._among_daemons(workload), self.running_pods(workload)
        return Scheduler(scheduler.state.without(own)) if own else scheduler

    def running_pods(self, workload: Workload) -> list[Pod]:
        """Those of a controller, in a dump."""
        if not self._without_daemons.state.residents or workload.kind == "Pod":
            return []
        labels = (label for label in workload.pod.labels.items() if label[1] != REVISION)
        return [
            self.pods[other]
            for other in min(map(self.by_pod_label.__getitem__, labels), key=len, default=[])
            if _is_running(other) and workload.is_controller_of(other)
        ]

    def _among_daemons(self, workload: Workload) -> Scheduler:
        """A pod in a dump meets only the pods that are there, and a DaemonSet only the others."""
        state = self.scheduler.state
        if not state.daemons or workload.live or (workload.agent and not workload.is_daemon_set):
            return self._without_daemons
        if not workload.is_daemon_set:
            return self.scheduler
        others = {
            daemons: tuple(one for one in daemons if one.workload.key != workload.key)
            for daemons in set(state.daemons.values())
        }
        daemons = {pool: others[daemons] for pool, daemons in state.daemons.items()}
        return Scheduler(replace(state, daemons=daemons))

    def _namespace_labels(self, name: str) -> Mapping[str, str] | None:
        near = self.cluster.workloads[0].document
        namespace = self.cluster.objects.namespaces.find(name, near)
        return namespace.labels if namespace else None


def _is_running(workload: Workload) -> bool:
    is_pod = workload.kind == "Pod" and workload.whole
    return is_pod and bool(workload.pod.node_name) and not workload.finished


def _usual(users: dict[Key, list[Workload]]) -> dict[Key, None]:
    """Those of two workloads or more, in order. One in several overlays counts once."""
    return dict.fromkeys(key for key, found in users.items() if len(set(map(str, found))) > 1)
