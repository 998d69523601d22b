"""The DaemonSets' pods that each node has before any other pod comes."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from placement_lint.model.pod import Pod
from placement_lint.model.pool import Pool
from placement_lint.model.workload import REVISION, Workload
from placement_lint.scheduling.admission import daemon_tolerations
from placement_lint.scheduling.cluster_state import ClusterState, Daemon, Daemons
from placement_lint.scheduling.companions import grouped
from placement_lint.scheduling.gates import (
    DAEMON_GATES,
    cordon,
    host_ports,
    node_affinity,
    resources,
    taints,
)
from placement_lint.scheduling.gates.gate import verdict_of
from placement_lint.scheduling.labels import Verdict, meets
from placement_lint.scheduling.scheduler import Fit, Scheduler

_BINDING_GATES = (cordon.GATE, taints.GATE, node_affinity.GATE)


def daemons_of(
    pods: Mapping[Workload, Pod], scheduler: Scheduler, priority: Callable[[Workload], int | None]
) -> dict[Pool, Daemons]:
    """Only those that surely run there. One that does not fit beside earlier ones takes nothing."""
    state = scheduler.state
    found: dict[Pool, Daemons] = {}
    for workload in sorted(_distinct(pods), key=lambda one: -(priority(one) or 0)):
        pod = pods[workload]
        daemon, groups = Daemon(workload, pod, priority(workload)), scheduler.groups(pod)
        template = replace(workload.pod, tolerations=daemon_tolerations(workload))
        made = Fit(template, scheduler, groups, DAEMON_GATES).verdicts
        bound = Fit(pod, scheduler, groups, _BINDING_GATES).verdicts
        for group in groups:
            is_open = max(made[group], bound[group]) is Verdict.OPEN
            if not is_open or not _is_due_on_all(pod, group.pool, state):
                continue
            grown: dict[Daemons, Daemons] = {}
            for pool in group.members:
                earlier = found.get(pool, ())
                if earlier not in grown:
                    fits = _fits(pod, pool, replace(state, daemons={pool: earlier}))
                    grown[earlier] = (*earlier, daemon) if fits else earlier
                found[pool] = grown[earlier]
    return found


def _distinct(pods: Mapping[Workload, Pod]) -> list[Workload]:
    """Of the variants of one DaemonSet, the smallest."""

    def size(workload: Workload) -> list[int]:
        return [request.milli for request in pods[workload].requests]

    daemon_sets = (workload for workload in pods if workload.is_daemon_set)
    return [min(alike, key=size) for alike in grouped(daemon_sets, lambda w: w.key).values()]


def _is_due_on_all(pod: Pod, pool: Pool, state: ClusterState) -> bool:
    """Whether its demands cannot tell the pool's nodes apart, and its pod is not there already."""
    labels = {key: value for key, value in pod.labels.items() if value != REVISION}
    for resident in state.on(pool):
        if resident.namespace == pod.namespace and labels.items() <= resident.labels.items():
            return False
    return not pool.is_fargate and all(
        len({meets(demand, value) for value in label.values or ()}) < 2
        for demand in pod.demands
        if (label := pool.label(demand.key))
    )


def _fits(pod: Pod, pool: Pool, state: ClusterState) -> bool:
    gates = (host_ports.GATE, resources.GATE)
    return all(verdict_of(gate.prepare(pod, state)(pool)) is not Verdict.CLOSED for gate in gates)
