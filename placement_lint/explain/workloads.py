"""`explain`: each workload against each node, with every reason."""

from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from placement_lint.engine.findings import location_of, source_of
from placement_lint.explain.pending import (
    Obstacle,
    claim_notes,
    holders,
    last_failure,
    obstacle,
    waits,
)
from placement_lint.model.explanation import (
    Disruption,
    GroupOutcome,
    InForce,
    Outcome,
    WorkloadExplanation,
)
from placement_lint.model.origins import rendering_of
from placement_lint.model.pod import Requirement, Toleration
from placement_lint.model.policies import title_of
from placement_lint.model.pool import Pool
from placement_lint.model.prose import listed, sentence
from placement_lint.rule_api import Placement
from placement_lint.rule_api.advice import tolerations_for
from placement_lint.scheduling import replicas
from placement_lint.scheduling.cluster_state import Group
from placement_lint.scheduling.eviction import drain
from placement_lint.scheduling.labels import Verdict
from placement_lint.scheduling.scheduler import Fit
from placement_lint.scheduling.tolerance import evictions
from placement_lint.sources import emit

_OUTCOMES: dict[Verdict, Outcome] = {
    Verdict.OPEN: "schedules",
    Verdict.UNKNOWN: "unknown",
    Verdict.CLOSED: "blocked",
}


def is_pending(placement: Placement) -> bool:
    """In a dump, the pods say so themselves. Of a manifest, the verdict does."""
    workload = placement.workload
    if workload.kind == "Pod" and (workload.live or placement.index.scheduler.state.lists_pods):
        return not placement.pinned and not workload.finished
    if workload.is_daemon_set and len(placement.usable) < len(placement.targets.passing):
        return True
    if (cap := placement.creation.cap(workload)) and cap.most < (placement.scale.wanted or 0):
        return True
    return placement.stranded or bool(replicas.shortfall(placement) or obstacle(placement))


def explain_workload(placement: Placement) -> WorkloadExplanation:
    workload, pod = placement.workload, placement.pod
    wanted, placed = replicas.counts(placement)
    if waits(placement) and placed and (_held_by(placement) or not _has_open_node(placement)):
        placed = 0
    explanation = WorkloadExplanation(
        workload.kind,
        pod.namespace,
        workload.name,
        location_of(placement),
        placement.cluster.name,
        rendering_of(workload.document),
        _outcomes(placement),
        tuple(_in_force(toleration, workload.live) for toleration in pod.tolerations),
        tuple(_in_force(demand, workload.live) for demand in pod.node_selector),
        placement.event,
        wanted,
        placed,
        notes=tuple(_notes(placement, placed)),
        title=str(workload),
        disruption=_disruption(placement),
        controller=workload.controller,
        holders=tuple(holders(placement)),
    )
    if stop := obstacle(placement):
        explanation = _stopped(explanation, stop, len(placement.cluster.pools))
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


def _stopped(explanation: WorkloadExplanation, stop: Obstacle, nodes: int) -> WorkloadExplanation:
    """No node takes a pod that is never made, or never tried."""
    alike: dict[tuple[str, ...], list[GroupOutcome]] = {}
    for group in explanation.groups:
        own = group.reasons if group.outcome == "blocked" else ()
        alike.setdefault((stop.reason, *own), []).append(group)
    groups = tuple(
        GroupOutcome(
            tuple(name for group in some for name in group.nodes),
            "blocked",
            reasons,
            members=tuple(member for group in some for member in group.members),
        )
        for reasons, some in alike.items()
    )
    event = stop.event and f"0/{nodes} nodes are available: {stop.event}."
    return replace(
        explanation, groups=groups, event=event, placed=0, notes=(), obstacle=stop.reason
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
    fit = placement.targets if placement.workload.is_daemon_set else placement.fit
    texts = fit.reason_texts()
    for group in (at_home and placement.usable) or placement.groups:
        alike.setdefault(_outcome(placement, fit, group, texts[group]), []).extend(group.members)
    for pools in alike.values():
        pools.sort(key=attrgetter("name"))
    numbers = placement.state.numbers
    return tuple(
        GroupOutcome(
            tuple(pool.name for pool in pools),
            outcome.outcome,
            outcome.reasons,
            outcome.eviction,
            tuple(numbers[pool] for pool in pools),
        )
        for outcome, pools in alike.items()
    )


def _outcome(placement: Placement, fit: Fit, group: Group, reasons: list[str]) -> GroupOutcome:
    verdict = fit.verdicts[group]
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
    if not workload.has_known_shape:
        yield "Its chart was not rendered, so it is taken to have no selector and no toleration."
    elif not workload.whole:
        yield "This is a fragment: its chart or operator may add more."
    wanted, scale = placement.scale.wanted, placement.scale
    if (cap := placement.creation.cap(workload)) and cap.most < (wanted or 0):
        yield f"Only {cap.most:,} are made: {cap}."
    if short := replicas.shortfall(placement):
        yield sentence(short.cause(placement))
    elif placed and wanted and placed < placement.creation.most_made(workload, wanted):
        yield "That is in one order of placement; in another, more may fit."
    elif stuck := replicas.surge_shortfall(placement):
        rules = listed(map(replicas.describe, stuck.limits)) or "the pod slots"
        yield f"A rolling update never finishes: with {rules}, the surge pod has no node."
    if scale.autoscaler and scale.most:
        fit = replicas.shortfall(placement, scale.most)
        yield f"{title_of(scale.autoscaler)} may take it to {scale.most:,}" + (
            f", of which {fit.most:,} fit." if fit else "."
        )
    yield from claim_notes(placement)
    if placed and not placement.pinned and not _has_open_node(placement):
        yield "The count of replicas takes what is unknown as open."
    if gates := _held_by(placement):
        yield f"The scheduler tries no node until {listed(gates)} is removed from schedulingGates."
    elif waits(placement) and not placement.stranded:
        if said := last_failure(placement):
            yield f"The scheduler last said: {said}"
        if _has_open_node(placement):
            yield "By this input a node is open: the scheduler may not have tried again yet."


def _has_open_node(placement: Placement) -> bool:
    return Verdict.OPEN in placement.fit.verdicts.values()


def _held_by(placement: Placement) -> list[str]:
    return [gate["name"].raw for gate in placement.workload.at["schedulingGates"].items()]
