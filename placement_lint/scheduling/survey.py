"""Every workload of one cluster against its nodes."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from placement_lint.model.cluster import Cluster
from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool, Taint
from placement_lint.model.workload import REVISION
from placement_lint.scheduling.admission import admit
from placement_lint.scheduling.placement import Placement
from placement_lint.scheduling.scene import Scene
from placement_lint.scheduling.scheduler import Scheduler, label_keys

_Tag = tuple[str, str]


class Survey:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        platforms = sorted({pool.platform for pool in cluster.pools})
        self.placements = [
            Placement(workload, admit(workload, cluster, platforms), self)
            for workload in cluster.workloads
        ]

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
    def by_pod_label(self) -> dict[_Tag, list[Placement]]:
        """The whole workloads whose pods carry each label and value."""
        index: dict[_Tag, list[Placement]] = {}
        for placement in self.placements:
            for tag in placement.pod.labels.items():
                index.setdefault(tag, []).append(placement)
        return index

    @cached_property
    def scheduler(self) -> Scheduler:
        residents: dict[str, tuple[Pod, ...]] = {}
        expected = []
        keys = {demand.key for r in self.cluster.settings.reserved for demand in r.nodes}
        for placement in self.placements:
            pod, workload = placement.pod, placement.workload
            keys |= label_keys(pod)
            if _is_running(placement):
                residents[pod.node_name] = (*residents.get(pod.node_name, ()), pod)
            elif workload.whole and workload.kind != "Pod" and not workload.live:
                expected.append(pod)
        scene = Scene(
            self.cluster.pools,
            frozenset(keys),
            self.cluster.settings.version,
            residents,
            bool(residents),
            tuple(expected),
            self._namespace_labels,
        )
        return Scheduler(scene)

    def scheduler_for(self, placement: Placement) -> Scheduler:
        """A controller's running pods are its own replicas, not rivals for their room."""
        labels = {key: value for key, value in placement.pod.labels.items() if value != REVISION}
        if not self.scheduler.scene.residents or placement.workload.kind == "Pod" or not labels:
            return self.scheduler
        own = [
            other.pod
            for other in min((self.by_pod_label[tag] for tag in labels.items()), key=len)
            if _is_running(other)
            and other.workload.owner
            and other.pod.namespace == placement.pod.namespace
            and labels.items() <= other.pod.labels.items()
        ]
        return Scheduler(self.scheduler.scene.without(own)) if own else self.scheduler

    def _namespace_labels(self, name: str) -> Mapping[str, str] | None:
        near = self.cluster.workloads[0].document
        namespace = self.cluster.objects.namespaces.find(name, near)
        return namespace.labels if namespace else None


def _is_running(placement: Placement) -> bool:
    workload = placement.workload
    is_pod = workload.kind == "Pod" and workload.whole
    return is_pod and bool(placement.pod.node_name) and not workload.finished
