"""Chooses the workloads and the nodes that `explain` is asked about."""

from collections.abc import Iterator, Sequence

from placement_lint.engine.analysis import Analysis
from placement_lint.engine.findings import location_of
from placement_lint.explain import outage, pools
from placement_lint.explain.workloads import explain_workload, is_pending
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.explanation import Explanation
from placement_lint.model.prose import near_spelling
from placement_lint.rule_api import Placement


def explain(
    analysis: Analysis,
    name: str | None = None,
    pending: bool = False,
    without: Sequence[str] = (),
    pool: str | None = None,
    every_pool: bool = False,
) -> Explanation:
    """`name` keeps the workloads so called, and `pending` those with a pod that has no node."""
    scope, surveys, placements = analysis.scope, analysis.surveys, analysis.placements
    if scope.context is not None:
        placements = [p for p in placements if scope.is_asked_about(location_of(p).path)]
    if name is not None:
        placements = _named(placements, name)
    lost = None
    if without:
        remnants, asked = outage.remnants(surveys, without), set(placements)
        lost = outage.outage(remnants, without, asked)
        placements = [pair.after for one in remnants for pair in one.pairs if pair.before in asked]
        surveys = [remnant.after for remnant in remnants]
    explained = list(pools.every_pool(surveys)) if every_pool else []
    if pool is not None:
        chosen = pools.named(surveys, pool)
        explained = explained or [pools.one_pool(*one) for one in chosen]
        landing = {p for survey, (_, some) in chosen for p in pools.landing_on(survey, some)}
        placements = [placement for placement in placements if placement in landing]
    workloads = [explain_workload(p) for p in placements if not pending or is_pending(p)]
    workloads.sort(
        key=lambda w: (w.cluster, w.namespace, w.name, w.kind, w.rendering, w.location.span)
    )
    skipped = [*analysis.skipped, *(file.as_gap.as_skipped for file in analysis.unreadable)]
    notices = (*_notices(analysis), *analysis.rendered.notices)
    if pending and placements and not workloads:
        notices += ("No pod waits for a node. One that has a node may be Pending all the same.",)
    return Explanation(
        tuple(workloads),
        notices,
        tuple(skipped),
        tuple(explained),
        lost,
        in_detail=name is not None or pending or not (without or pool is not None),
    )


def _named(placements: list[Placement], name: str) -> list[Placement]:
    def names(placement: Placement) -> set[str]:
        kind, own, namespace = (
            placement.workload.kind,
            placement.workload.name,
            placement.pod.namespace,
        )
        forms = (own, f"{namespace}/{own}", f"{kind}/{own}", f"{kind}/{namespace}/{own}")
        route = () if placement.workload.whole else (own.rpartition(":")[2],)
        origin = placement.workload.document.outermost.origin
        address = origin.label.partition(" ")[0] if origin else ""
        release = (address, address.rpartition(".")[2]) if "helm_release." in address else ()
        return {form.lower() for form in (*forms, *route, *release)}

    if chosen := [placement for placement in placements if name.lower() in names(placement)]:
        return chosen
    near = near_spelling(name, {placement.workload.name for placement in placements}, 0.6)
    raise PlacementLintError(
        f"no workload is named {name!r}" + (f"; did you mean {near!r}?" if near else "")
    )


def _notices(analysis: Analysis) -> Iterator[str]:
    known = [survey for survey in analysis.surveys if survey.cluster.pools]
    states = [survey.index.scheduler.state for survey in known]
    if any(not state.lists_pods for state in states):
        but = " but for their DaemonSets" if any(state.daemons for state in states) else ""
        yield f"The input holds no running pods, so the nodes were taken as empty{but}."
    if any(not survey.cluster.complete for survey in known):
        yield "The inventory is partial, so nodes that it does not list may take these pods."
