"""May one healthy pod be evicted while all replicas are ready?

Mirrors the eviction subresource, and the disruption controller's `getExpectedPodCount`.
"""

from functools import lru_cache
from typing import Literal

from placement_lint.model.policies import Budget, title_of
from placement_lint.model.prose import counted, listed
from placement_lint.model.record import record
from placement_lint.model.workload import Workload
from placement_lint.scheduling.index import ClusterIndex
from placement_lint.scheduling.placement import Placement

_WITHOUT_SCALE = ("Job", "CronJob", "DaemonSet")

Cause = Literal["", "no-spare", "several", "no-scale", "no-number"]


@record
class Drain:
    """`reason` is a clause. Of the `healthy` pods of all `members`, `needed` must stay.

    Under the cause `no-scale`, the members are those that keep the budget from being computed.
    """

    verdict: Literal["allowed", "blocked", "unknown"]
    reason: str
    cause: Cause = ""
    budgets: tuple[Budget, ...] = ()
    members: tuple[Workload, ...] = ()
    healthy: int = 0
    needed: int = 0


_UNSETTLED = Drain("unknown", "a layer that was not rendered may change it or its budget")


def drain(placement: Placement) -> Drain:
    """An autoscaled workload is judged at its minimum, where a budget has least to spare."""
    workload, index = placement.workload, placement.index
    if not workload.whole:
        return Drain("unknown", "its chart or operator may make a budget")
    budgets, doubtful = placement.budgets.covering(workload)
    if not budgets and not doubtful:
        return Drain("allowed", "no PodDisruptionBudget selects its pods")
    if doubtful or any(budget.unknown for budget in budgets):
        return Drain("unknown", "a budget that is not fully known may select its pods")
    if _pods(workload, index) == 0 and workload.kind != "CronJob":
        return Drain("allowed", "it has no pods")
    members, more = placement.budgets.members(budgets[0], workload)
    if not index.companions.is_settled(workload.document, *(one.at.document for one in budgets)):
        return _UNSETTLED
    if len(budgets) > 1:
        reason = f"{listed(map(title_of, budgets))} select the same pods, which eviction refuses"
        return Drain("blocked", reason, "several", tuple(budgets), (workload,))
    found = _under(budgets[0], members, workload if workload.kind == "CronJob" else None, index)
    if more and found.cause == "no-spare":
        return Drain("unknown", f"{title_of(budgets[0])} may select other workloads' pods too")
    return found


def _controller(workload: Workload) -> str:
    return workload.owner if workload.kind == "Pod" else workload.kind


def _pods(workload: Workload, index: ClusterIndex) -> int | None:
    """At rest, when no CronJob runs."""
    if workload.kind == "CronJob" or _is_suspended(workload):
        return 0
    if workload.is_daemon_set:
        known = index.cluster.complete and all(pool.is_node for pool in index.cluster.pools)
        return index.fewest_pods(workload) if known else None
    return index.companions.scale(workload).least


def _is_suspended(workload: Workload) -> bool:
    return bool(workload.document.top.at("spec.suspend").boolean)


@lru_cache(maxsize=16)
def _under(
    budget: Budget, members: tuple[Workload, ...], running: Workload | None, index: ClusterIndex
) -> Drain:
    """`running` is the CronJob that is asked about. All other members share one answer."""
    if not index.companions.is_settled(*(member.document for member in members)):
        return _UNSETTLED
    title, share = title_of(budget), budget.max_unavailable or budget.min_available
    if share is None:
        reason = f"{title} has neither minAvailable nor maxUnavailable, and then allows no eviction"
        return Drain("blocked", reason, "no-number", (budget,), members)
    counts = {member: _pods(member, index) for member in members}
    if running:
        counts[running] = running.replicas
    needs_scale = share.is_percentage or share is budget.max_unavailable
    unscaled = [
        member
        for member, pods in counts.items()
        if _controller(member) in _WITHOUT_SCALE
        and (pods != 0 or (member.kind == "CronJob" and not _is_suspended(member)))
    ]
    if needs_scale and unscaled:
        reason = (
            f"{title} selects the pods of {listed(map(str, unscaled))}, and without a scale to "
            f"count from, its {share} cannot be computed"
        )
        return Drain("blocked", reason, "no-scale", (budget,), tuple(unscaled))
    if unknown := [str(member) for member, pods in counts.items() if pods is None]:
        return Drain(
            "unknown", f"the number of pods of {listed(unknown)} is not known", "", (budget,)
        )
    healthy = sum(pods or 0 for pods in counts.values())
    # A pod with no controller is healthy, yet part of no scale.
    expected = sum(n or 0 for member, n in counts.items() if _controller(member) or not needs_scale)
    if not expected:
        reason = f"{title} selects only pods with no controller, so its {share} cannot be computed"
        return Drain("blocked", reason, "no-scale", (budget,), members)
    needed = share.of(expected)
    needed = max(expected - needed, 0) if share is budget.max_unavailable else needed
    present = tuple(member for member, pods in counts.items() if pods)
    pods = counted(healthy, "pod")
    if healthy > needed:
        reason = f"{title} ({share}) lets {healthy - needed:,} of {pods} go"
        return Drain("allowed", reason, "", (budget,), present, healthy, needed)
    reason = f"{title} ({share}) needs {needed:,} of {pods} to stay"
    if any(index.companions.scale(member).autoscaler for member in present):
        reason += " at the autoscaler's minimum"
    return Drain("blocked", reason, "no-spare", (budget,), present, healthy, needed)
