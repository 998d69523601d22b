"""`explain`: each workload against each node, with every reason."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import location_of, source_of
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import (
    Disruption,
    Explanation,
    GroupOutcome,
    InForce,
    Outcome,
    WorkloadExplanation,
)
from placement_lint.model.pod import Requirement, Toleration
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed, near_spelling, sentence
from placement_lint.rule_api import Placement
from placement_lint.rule_api.advice import tolerations_for
from placement_lint.scheduling import replicas
from placement_lint.scheduling.cluster_state import Group
from placement_lint.scheduling.eviction import drain
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.tolerance import evictions
from placement_lint.sources import emit

_OUTCOMES: dict[Verdict, Outcome] = {
    Verdict.OPEN: "schedules",
    Verdict.UNKNOWN: "unknown",
    Verdict.CLOSED: "blocked",
}


def explain(analysis: Analysis, name: str | None = None, pending: bool = False) -> Explanation:
    """`name` keeps the workloads so called, and `pending` those with a pod that has no node."""
    scope, placements = analysis.scope, analysis.placements
    if scope.context is not None:
        placements = [p for p in placements if scope.is_asked_about(location_of(p).path)]
    if name is not None:
        placements = _named(placements, name)
    workloads = [_explain(p) for p in placements if not pending or _is_pending(p)]
    workloads.sort(
        key=lambda w: (w.cluster, w.namespace, w.name, w.kind, w.rendering, w.location.span)
    )
    skipped = [*analysis.skipped, *(file.as_gap.as_skipped for file in analysis.unreadable)]
    notices = (*_notices(analysis), *analysis.rendered.notices)
    if pending and placements and not workloads:
        notices += ("No pod waits for a node. One that has a node may be Pending all the same.",)
    return Explanation(tuple(workloads), notices, tuple(skipped))


def _named(placements: list[Placement], name: str) -> list[Placement]:
    def names(placement: Placement) -> set[str]:
        kind, own, namespace = (
            placement.workload.kind,
            placement.workload.name,
            placement.pod.namespace,
        )
        forms = (own, f"{namespace}/{own}", f"{kind}/{own}", f"{kind}/{namespace}/{own}")
        route = () if placement.workload.whole else (own.rpartition(":")[2],)
        return {form.lower() for form in (*forms, *route)}

    if chosen := [placement for placement in placements if name.lower() in names(placement)]:
        return chosen
    near = near_spelling(name, {placement.workload.name for placement in placements}, 0.6)
    raise PlacementLintError(
        f"no workload is named {name!r}" + (f"; did you mean {near!r}?" if near else "")
    )


def _is_pending(placement: Placement) -> bool:
    """In a dump, the pods say so themselves. Of a manifest, the verdict does."""
    workload = placement.workload
    if workload.kind == "Pod" and (workload.live or placement.index.scheduler.state.lists_pods):
        return not placement.pinned and not workload.finished
    if workload.is_daemon_set and len(placement.usable) < len(placement.targets.passing):
        return True
    return placement.stranded or replicas.shortfall(placement) is not None


def _notices(analysis: Analysis) -> Iterator[str]:
    known = [survey for survey in analysis.surveys if survey.cluster.pools]
    if any(not survey.index.scheduler.state.lists_pods for survey in known):
        yield "The input holds no running pods, so the nodes were taken as empty."
    if any(not survey.cluster.complete for survey in known):
        yield "The inventory is partial, so nodes that it does not list may take these pods."


def _explain(placement: Placement) -> WorkloadExplanation:
    workload, pod = placement.workload, placement.pod
    origin = workload.document.outermost.origin
    wanted, placed = replicas.counts(placement)
    if _waits(placement) and placed and (_held_by(placement) or not _has_open_node(placement)):
        placed = 0
    explanation = WorkloadExplanation(
        workload.kind,
        pod.namespace,
        workload.name,
        location_of(placement),
        placement.cluster.name,
        origin.label if origin else "",
        _outcomes(placement),
        tuple(_in_force(toleration, workload.live) for toleration in pod.tolerations),
        tuple(_in_force(demand, workload.live) for demand in pod.node_selector),
        placement.event,
        wanted,
        placed,
        notes=tuple(_notes(placement, placed)),
        title=str(workload),
        disruption=_disruption(placement),
    )
    if not placement.stranded:
        return explanation
    blockers = placement.blockers(placement.closest)
    taints = [reason.taint for reason in blockers if reason.taint]
    return replace(
        explanation,
        closest=placement.closest.pool.name,
        closest_title=str(placement.closest),
        closest_member=placement.state.numbers[placement.closest.pool],
        changes=tuple(dict.fromkeys(reason.change for reason in blockers)),
        snippet="\n".join(emit.block(tolerations_for(taints))) if taints else "",
    )


def _disruption(placement: Placement) -> Disruption:
    found = drain(placement)
    return Disruption(found.verdict, (found.reason,))


def _in_force(value: Toleration | Requirement, live: bool) -> InForce:
    seconds = value.seconds if isinstance(value, Toleration) else None
    text = str(value) + ("" if seconds is None else f" for {seconds} s")
    if not value.added_by:
        return InForce(text, "written")
    written = not live and value.at and value.at.name != "tolerations"
    span = source_of(value.at).field.span if written else None
    return InForce(
        text, f"added by {value.added_by}" + (f" ({span.path}:{span.line})" if span else "")
    )


def _outcomes(placement: Placement) -> tuple[GroupOutcome, ...]:
    """Groups that fare alike for this workload are shown as one."""
    at_home = placement.pinned and placement.pod.node_name in placement.state.nodes
    alike: dict[GroupOutcome, list[Pool]] = {}
    for group in (at_home and placement.usable) or placement.groups:
        alike.setdefault(_outcome(placement, group), []).extend(group.members)
    for pools in alike.values():
        pools.sort(key=attrgetter("name"))
    numbers = placement.state.numbers
    return tuple(
        replace(
            outcome,
            nodes=tuple(pool.name for pool in pools),
            members=tuple(numbers[pool] for pool in pools),
        )
        for outcome, pools in alike.items()
    )


def _outcome(placement: Placement, group: Group) -> GroupOutcome:
    fit = placement.targets if placement.workload.is_daemon_set else placement.fit
    verdict = fit.verdicts[group]
    reasons = [reason.text for reason in fit.reasons(group)] if verdict else []
    ends = evictions(placement.pod, group.pool) if verdict is not Verdict.CLOSED else []
    eviction = str(ends[0]) if ends else ""
    if placement.foreign and not placement.workload.is_daemon_set:
        return GroupOutcome(
            (), "unknown", (f"the scheduler {placement.pod.scheduler} decides", *reasons)
        )
    if placement.pinned and verdict is Verdict.OPEN:
        return GroupOutcome((), "evicted" if ends else "stays", (), eviction)
    if fit is not placement.fit and verdict is not Verdict.CLOSED:
        reasons += (f"its pod stays Pending: {r.text}" for r in placement.fit.blockers(group))
    return GroupOutcome((), _OUTCOMES[verdict], tuple(reasons), eviction)


def _notes(placement: Placement, placed: int | None) -> Iterator[str]:
    workload = placement.workload
    if not workload.whole:
        yield "This is a fragment: its chart or operator may add more."
    if short := replicas.shortfall(placement):
        yield sentence(short.cause(placement))
    elif placed and placed != workload.replicas and not workload.is_daemon_set:
        yield "That is in one order of placement; in another, more may fit."
    elif stuck := replicas.surge_shortfall(placement):
        rules = listed(map(replicas.describe, stuck.limits)) or "the pod slots"
        yield f"A rolling update never finishes: with {rules}, the surge pod has no node."
    if placed and not placement.pinned and not _has_open_node(placement):
        yield "The count of replicas takes what is unknown as open."
    if gates := _held_by(placement):
        yield f"The scheduler tries no node until {listed(gates)} is removed from schedulingGates."
    elif _waits(placement) and not placement.stranded:
        if said := _last_failure(placement):
            yield f"The scheduler last said: {said}"
        if _has_open_node(placement):
            yield "By this input a node is open: the scheduler may not have tried again yet."


def _waits(placement: Placement) -> bool:
    """Whether it is a pod from a dump that has no node."""
    workload = placement.workload
    return workload.live and not placement.pinned and not workload.finished


def _has_open_node(placement: Placement) -> bool:
    return Verdict.OPEN in placement.fit.verdicts.values()


def _held_by(placement: Placement) -> list[str]:
    return [gate["name"].raw for gate in placement.workload.at["schedulingGates"].items()]


def _last_failure(placement: Placement) -> str:
    """The first sentence of the pod's own account. What follows it is about preemption."""
    conditions = placement.workload.document.top.at("status.conditions").items()
    message = next((c["message"].raw for c in conditions if c["type"].raw == "PodScheduled"), "")
    return message and message.split(". ")[0].removesuffix(".") + "."
