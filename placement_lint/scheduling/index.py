"""What is worked out once for a cluster, and looked up for each of its workloads."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import TypeVar

from placement_lint.model.cluster import Cluster
from placement_lint.model.pod import Pod, Requirement
from placement_lint.model.pool import Pool, Taint
from placement_lint.model.workload import REVISION, Workload
from placement_lint.scheduling.admission import admit
from placement_lint.scheduling.cluster_state import ClusterState
from placement_lint.scheduling.scheduler import Scheduler, label_keys

Key = TypeVar("Key", bound=Hashable)


class ClusterIndex:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster

    @cached_property
    def pods(self) -> dict[Workload, Pod]:
        """Each workload's pod after admission."""
        platforms = sorted({pool.platform for pool in self.cluster.pools})
        return {one: admit(one, self.cluster, platforms) for one in self.cluster.workloads}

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
    def by_pod_label(self) -> dict[tuple[str, str], list[Workload]]:
        """The whole workloads whose pods carry each label and value."""
        return self._by(lambda pod: pod.labels.items())

    @cached_property
    def by_demand(self) -> dict[Requirement, list[Workload]]:
        return self._by(lambda pod: pod.demands)

    @cached_property
    def by_toleration_key(self) -> dict[str, list[Workload]]:
        return self._by(lambda pod: (toleration.key for toleration in pod.tolerations))

    def _by(self, keys: Callable[[Pod], Iterable[Key]]) -> dict[Key, list[Workload]]:
        index: dict[Key, list[Workload]] = {}
        for workload, pod in self.pods.items():
            for key in dict.fromkeys(keys(pod)):
                index.setdefault(key, []).append(workload)
        return index

    @cached_property
    def scheduler(self) -> Scheduler:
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
        labels = {key: value for key, value in workload.pod.labels.items() if value != REVISION}
        if not self.scheduler.state.residents or workload.kind == "Pod" or not labels:
            return self.scheduler
        own = [
            self.pods[other]
            for other in min((self.by_pod_label[label] for label in labels.items()), key=len)
            if _is_running(other)
            and other.owner
            and other.pod.namespace == workload.pod.namespace
            and labels.items() <= other.pod.labels.items()
        ]
        return Scheduler(self.scheduler.state.without(own)) if own else self.scheduler

    def _namespace_labels(self, name: str) -> Mapping[str, str] | None:
        near = self.cluster.workloads[0].document
        namespace = self.cluster.objects.namespaces.find(name, near)
        return namespace.labels if namespace else None


def _is_running(workload: Workload) -> bool:
    is_pod = workload.kind == "Pod" and workload.whole
    return is_pod and bool(workload.pod.node_name) and not workload.finished
