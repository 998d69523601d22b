from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, Survey, rule
from placement_lint.rule_api.advice import counted, describe, format_milli, listed, title_of
from placement_lint.rule_api.names import HOSTNAME
from placement_lint.rule_api.questions import (
    alone_on_one_node,
    attached_mounts,
    is_attached,
    surge_shortfall,
)
from placement_lint.rule_api.values import ChartRollout, Plain


@rule("rollout-deadlock", on=Placement, needs_nodes=True)
def check(placement: Placement) -> Iterator[Problem]:
    workload, rollout = placement.workload, placement.workload.rollout
    if rollout is None or rollout.unavailable or not workload.replicas:
        return
    parameters = "rollingUpdate" if workload.kind == "Deployment" else "rollingParams"
    one_at_a_time: Plain = {"strategy": {parameters: {"maxSurge": 0, "maxUnavailable": 1}}}
    alone = alone_on_one_node(placement.pod) if workload.complete else None
    if stuck := surge_shortfall(placement):
        related = [Related(limit.at, describe(limit)) for limit in stuck.limits]
        if workload.replicas_at is not None:
            related.append(Related(workload.replicas_at, "these take all the room"))
        rules = listed(map(describe, stuck.limits)) or "the pod slots"
        yield Problem(
            rollout.at,
            f"A rolling update of {workload} never finishes: with {rules} there is no room for "
            f"a new pod beside its {counted(workload.replicas, 'replica')}, and "
            "maxUnavailable comes to 0, so no old pod may leave.",
            "Add a spare node, or let an old pod go first:",
            Severity.WARNING if placement.sees_all_it_can_use or alone else Severity.NOTE,
            one_at_a_time,
            tuple(related),
            involves=tuple(group.paths for group in placement.selection.passing),
        )
        return
    if alone and alone.across_revisions and workload.replicas == 1 and not placement.proven:
        yield Problem(
            rollout.at,
            f"A rolling update of {workload} never finishes: {alone.held_by} holds it to one node, "
            f"where {describe(alone.limit)} leaves no room for a new pod beside the old one.",
            "Stop the old pod first:",
            paste={"strategy": {"type": "Recreate"}},
            related=(
                Related(alone.held_by.at, "its only node"),
                Related(alone.limit.at, describe(alone.limit)),
            ),
        )
        return
    if charge := placement.creation.barring_surge(workload):
        documents = (workload.document, charge.hard.at.document)
        yield Problem(
            rollout.at,
            f"A rolling update of {workload} never finishes: the running pods take "
            f"{format_milli(charge.total)} of {charge.hard.resource} and "
            f"{title_of(charge.quota)} allows {format_milli(charge.hard.milli)}, so a new pod is "
            "refused, and maxUnavailable comes to 0, so no old pod may leave.",
            "Raise the quota by one pod, or let an old pod go first:",
            Severity.WARNING
            if placement.index.companions.is_settled(*documents)
            else Severity.NOTE,
            one_at_a_time,
            (Related(charge.hard.at, "this refuses the new pod"),),
        )
        return
    pod = placement.pod
    one_node = placement.pinned or any(demand.key == HOSTNAME for demand in pod.node_selector)
    attached = [mount for mount, _ in attached_mounts(placement)]
    if attached and workload.replicas > 1:
        return  # They cannot share it at all, as `shared-disk` says.
    for mount in attached or pod.mounts:
        claim = placement.claim(mount)
        modes = claim.access_modes if claim else ()
        exclusive = modes == ("ReadWriteOncePod",)
        if claim and (exclusive or (modes == ("ReadWriteOnce",) and not one_node)):
            when = "" if exclusive else "on any other node "
            yield Problem(
                rollout.at,
                f"A rolling update of {workload} starts the new pod while the old one holds the "
                f"{modes[0]} claim {mount.claim}, so {when}it waits for ever.",
                "Stop the old pod first:",
                Severity.WARNING if exclusive or attached else Severity.NOTE,
                {"strategy": {"type": "Recreate"}},
                (Related(mount.at, "the pod's claim"), Related(claim.at, "its access mode")),
            )
            return


@check.also(on=Survey)
def _in_values(survey: Survey) -> Iterator[Problem]:
    cluster, companions = survey.cluster, survey.index.companions
    sizes = [1 if pool.is_node else pool.max_size for pool in cluster.pools]
    is_one_node = cluster.seems_complete and sizes == [1]
    for made in () if is_one_node else companions.every(ChartRollout):
        document, claims = made.at.document.outermost, cluster.objects.claims
        named = (claims.find(n, document) for n in claims.names if n.endswith(f"/{made.existing}"))
        claim = next(named, None) if made.existing else made.claim
        if claim and is_attached(claim, cluster) and companions.is_settled(document):
            yield Problem(
                made.at,
                f"A rolling update of {made.title} starts the new pod while the old one holds its "
                "ReadWriteOnce claim, so on any other node it waits for ever.",
                "Stop the old pod first" + (":" if made.paste else ": write Recreate."),
                paste=made.paste,
            )
