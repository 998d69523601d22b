import re
from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, rule
from placement_lint.rule_api.advice import adding_tolerations, listed, tolerations_for
from placement_lint.rule_api.names import ARCH, COMPUTE_TYPE, NO_SCHEDULE, REQUIRED
from placement_lint.rule_api.questions import first_tolerating
from placement_lint.rule_api.values import Group, Plain, Taint, Toleration, Workload

_NOT_FARGATE: Plain = {"key": COMPUTE_TYPE, "operator": "NotIn", "values": ["fargate"]}
_LOGS = "log collection"
_FOR_VOLUMES = ("Longhorn volumes", "volume backups")
_STORAGE = re.compile(r"persist|^storage|claim", re.IGNORECASE)


@rule(
    "daemonset-misses-nodes",
    on=Placement,
    supersedes=("empty-key-exists", "leftover-taint"),
    needs_nodes=True,
)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    if placement.stranded and (placement.cluster.complete or placement.aims):
        return  # Else it may well run on ordinary nodes that no file declares.
    if workload.node_service and not workload.disabled:
        yield from [*_kept_off(placement)] or _kept_off_undeclared(placement)
    # The charts of metrics agents keep them off Fargate, and those of log agents do not.
    if workload.is_daemon_set or (workload.node_service == _LOGS and not workload.disabled):
        yield from _on_fargate(placement)


def _kept_off(placement: Placement) -> Iterator[Problem]:
    workload, role = placement.workload, placement.cluster.settings.role
    closed = [(g, taint) for g, taint in placement.kept_off() if _is_meant(placement, g)]
    apart = {group for group, taint in closed if role(taint.key) in ("control-plane", "platform")}
    if not any("windows" in demand.values for demand in placement.aims):  # Its image is Linux's.
        apart |= {group for group, taint in closed if _is_for_windows(taint)}
    missed = [
        (group, taint)
        for group, taint in closed
        if group not in apart and role(taint.key) not in ("condition", "startup")
        if _is_needed_behind(placement, taint)
    ]
    if missed:
        taints = [taint for _, taint in missed]
        keys = {taint.key for taint in taints}
        near_misses = (t.at for t in placement.tolerations if keys == {t.key})
        yield Problem(
            next(near_misses, workload.written("tolerations")),
            f"{workload} does not tolerate {listed(map(str, taints))}, so pods on "
            f"{listed(str(group) for group, _ in missed)} go without its {workload.node_service}.",
            "If it should run on every node, add:",
            paste=tolerations_for(taints),
            related=tuple(
                Related(taint.at, f"this keeps it off {group}") for group, taint in missed
            ),
            fix=adding_tolerations(workload, taints),
            harm=len(set(taints)),
            involves=tuple(group.paths for group, _ in missed),
        )


def _is_meant(placement: Placement, group: Group) -> bool:
    """A device's agent finds its nodes by labels that they gain as they run."""
    device, pool = placement.workload.device, group.pool
    if not device:
        return placement.selection.is_open(group)
    amounts = [one.capacity for one in pool.machines.types] if pool.machines else []
    amounts = amounts or [pool.allocatable or {}]
    return all(one.get(device) for one in amounts) and not pool.is_auto_mode


def _is_needed_behind(placement: Placement, taint: Taint) -> bool:
    """Pools for batch work have no volumes to serve or to back up."""
    return placement.workload.node_service not in _FOR_VOLUMES or any(
        not other.agent and other.long_running is not False and _may_keep_data(other)
        for other in placement.index.by_toleration_key.get(taint.key, ())
        if first_tolerating(other.pod.tolerations, taint)
    )


def _may_keep_data(workload: Workload) -> bool:
    if workload.whole:
        return bool(workload.pod.mounts)
    return any(_STORAGE.search(str(field.name)) for field in workload.at.walk())


def _is_for_windows(taint: Taint) -> bool:
    return "windows" in str(taint).lower()


def _kept_off_undeclared(placement: Placement) -> Iterator[Problem]:
    """Workloads that select nodes and tolerate a taint of the same name show that it is there."""
    workload = placement.workload
    if placement.cluster.complete or placement.aims or workload.device:
        return
    if not workload.document.outermost.origin:
        return
    users: dict[Taint, dict[str, Toleration]] = {}
    for other, toleration in _steered_by_a_taint(placement):
        taint = Taint(
            toleration.at, toleration.key, toleration.value, toleration.effect or NO_SCHEDULE
        )
        is_declared = any(known.key == taint.key for known in placement.index.taints)
        if (
            taint.repels
            and not (is_declared or _is_for_windows(taint))
            and not _may_tolerate(placement, toleration, taint)
            and _is_needed_behind(placement, taint)
        ):
            users.setdefault(taint, {})[other.title] = toleration
    missed = {taint: found for taint, found in users.items() if len(found) > 1}
    if missed:
        titles = sorted({title for found in missed.values() for title in found})
        yield Problem(
            workload.written("tolerations"),
            f"{workload} does not tolerate {listed(map(str, missed))}, so pods on such nodes go "
            f"without its {workload.node_service}. No file declares the nodes, but "
            f"{listed(titles, limit=2)} select and tolerate them.",
            "If it should run on every node, add:",
            paste=tolerations_for(missed),
            related=tuple(Related(taint.at, "a workload for those nodes") for taint in missed),
            harm=len(missed),
        )


def _steered_by_a_taint(placement: Placement) -> Iterator[tuple[Workload, Toleration]]:
    """Only what is deployed with the agent is surely in its cluster."""
    root, role = _root(placement.workload), placement.cluster.settings.role
    for demand, selecting in placement.index.by_demand.items():
        for other in selecting if demand.operator in ("In", "Exists") else ():
            for toleration in () if other.agent or other.disabled else other.pod.tolerations:
                is_named = toleration.key == demand.key or toleration.value in demand.words
                is_pools = toleration.key == ARCH or (
                    toleration.key and role(toleration.key) in ("dedicated", "spot")
                )
                if is_named and is_pools and _root(other) == root:
                    yield other, toleration


def _root(workload: Workload) -> tuple[str, str] | None:
    origin = workload.document.outermost.origin
    return (origin.entry_points[0], origin.destination) if origin else None


def _may_tolerate(placement: Placement, theirs: Toleration, taint: Taint) -> bool:
    """Their toleration may leave the taint's value or effect open."""
    is_vague = theirs.operator == "Exists" or not theirs.effect
    has_key = any(own.key in ("", taint.key) for own in placement.pod.tolerations)
    return placement.may_tolerate(taint) or (is_vague and has_key)


def _on_fargate(placement: Placement) -> Iterator[Problem]:
    for group in placement.targets.passing:
        if group.pool.is_fargate and placement.targets.is_open(group):
            opening = (
                first_tolerating(placement.tolerations, taint) for taint in group.pool.taints
            )
            toleration = next(filter(None, opening), None)
            terms: Plain = {"nodeSelectorTerms": [{"matchExpressions": [_NOT_FARGATE]}]}
            yield Problem(
                toleration.at if toleration else placement.workload.written("affinity"),
                f"{placement.workload} also gets a pod for each Fargate node, where it can never "
                "start. Those pods stay Pending and stall its rolling updates.",
                "Keep it off Fargate:",
                paste={"affinity": {"nodeAffinity": {REQUIRED: terms}}},
                related=(Related(group.pool.at, "this makes Fargate nodes"),),
            )
            return
