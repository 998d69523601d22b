from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import format_milli, is_slip, listed, near_spelling, title_of
from placement_lint.rule_api.questions import (
    AUTOPILOT_KEYS,
    lacks_critical_quota,
    refused_by_autopilot,
)
from placement_lint.rule_api.values import Charge, Plain

_PLATFORMS_OWN = {
    "PriorityClass": ("openshift-user-critical",),
    "RuntimeClass": ("nvidia", "gvisor"),
}
"""Classes that a platform, or the GPU operator, makes by itself."""


@rule("pods-refused", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    if workload.live or workload.disabled or placement.scale.wanted == 0:
        return
    yield from _on_autopilot(placement)
    if workload.whole:
        yield from _by_policy(placement)
        yield from _critical_on_gke(placement)
        yield from _missing_classes(placement)


def _by_policy(placement: Placement) -> Iterator[Problem]:
    workload, creation = placement.workload, placement.creation
    if refusal := creation.refusal(workload):
        is_settled = placement.index.companions.is_settled(workload.document, refusal.by.document)
        grave = Severity.ERROR if placement.certain else Severity.WARNING
        policies = placement.cluster.objects.policies
        source = policies.source_of_defaults() if refusal.lacks_amounts else ""
        doubt = f" {source} may give it defaults, and was not evaluated." if source else ""
        yield Problem(
            refusal.at,
            f"The API server refuses every pod of {workload}: {refusal.reason}.{doubt}",
            refusal.remedy,
            grave if is_settled and not source else Severity.NOTE,
            related=(Related(refusal.by, "this refuses it"),),
            harm=placement.scale.wanted or 1,
        )
    elif workload.long_running:  # A Job only takes longer.
        yield from _beyond_quota(placement)


def _beyond_quota(placement: Placement) -> Iterator[Problem]:
    workload, scale = placement.workload, placement.scale
    cap = placement.creation.cap(workload)
    if cap is None:
        return
    wanted = placement.index.fewest_pods(workload) if workload.is_daemon_set else scale.wanted
    is_settled = placement.index.companions.is_settled(workload.document, cap.hard.at.document)
    related = (Related(cap.hard.at, "the quota"),)
    overrun = [c for c in placement.creation.charges(workload) if c.total > c.hard.milli]
    if wanted and cap.most < wanted:
        yield Problem(
            scale.wanted_at or workload.document.top.at("metadata.name"),
            f"{workload} gets at most {cap.most:,} of its {wanted:,} pods, and the API server "
            f"refuses the rest: {cap}.",
            "Raise the quota, run fewer pods, or ask for less.",
            Severity.WARNING if is_settled else Severity.NOTE,
            related=related,
            harm=wanted - cap.most,
        )
    elif overrun:
        yield from (_together(placement, c) for c in overrun[:1] if c.shares[0][0] is workload)
    elif scale.autoscaler and scale.most and cap.most < scale.most:
        yield Problem(
            scale.autoscaler.most_at,
            f"{workload} cannot scale beyond {cap.most:,} of its autoscaler's {scale.most:,} "
            f"pods: {cap}.",
            "Raise the quota, or lower the maximum.",
            Severity.NOTE,
            related=related,
        )


def _together(placement: Placement, charge: Charge) -> Problem:
    documents = (charge.hard.at.document, *(user.document for user, _ in charge.shares))
    shares = [f"{user} ({format_milli(share)})" for user, share in charge.shares]
    return Problem(
        charge.hard.at,
        f"{title_of(charge.quota)} allows {format_milli(charge.hard.milli)} of "
        f"{charge.hard.resource}, and its workloads need {format_milli(charge.total)}, so the "
        f"pods that come last are refused. The largest are {listed(shares[:3])}.",
        "Raise the quota, run fewer pods, or ask for less.",
        Severity.WARNING if placement.index.companions.is_settled(*documents) else Severity.NOTE,
        related=tuple(
            Related(user.document.top.at("metadata.name"), f"this needs {format_milli(share)}")
            for user, share in charge.shares[:3]
        ),
        harm=charge.total - charge.hard.milli,
        involves=({user.document.home for user, _ in charge.shares},),
    )


def _missing_classes(placement: Placement) -> Iterator[Problem]:
    spec = placement.workload.at
    for at, kind, known in (
        (spec["priorityClassName"], "PriorityClass", placement.index.companions.priority_classes),
        (spec["runtimeClassName"], "RuntimeClass", placement.cluster.objects.runtime_classes.names),
    ):
        if at.text and at.text not in known and not at.text.startswith(_PLATFORMS_OWN[kind]):
            meant = _meant_class(placement, at.text) if kind == "PriorityClass" else None
            near = meant or near_spelling(at.text, known)
            yield Problem(
                at,
                f"The {kind} {at.text} is not declared here. Unless it comes from elsewhere, the "
                f"API server refuses every pod of {placement.workload}.",
                f"Did you mean {near}?" if near else f"Declare the {kind}, or remove the field.",
                Severity.WARNING if meant else Severity.NOTE,
            )


def _meant_class(placement: Placement, name: str) -> str | None:
    """A declared class of which the name is a slip, or one beside it whose prefix it lacks."""
    companions, workload = placement.index.companions, placement.workload
    if not companions.is_settled(workload.document):
        return None
    slips = (known for known in companions.priority_classes if is_slip(name, known))
    longer = (c for c in companions.priority_classes_beside(workload) if c.endswith(f"-{name}"))
    return min((*slips, *longer), key=lambda known: (len(known), known), default=None)


def _critical_on_gke(placement: Placement) -> Iterator[Problem]:
    if not lacks_critical_quota(placement):
        return
    workload, name = placement.workload, placement.pod.priority_class
    namespace, pools = workload.document.namespace, placement.cluster.pools
    scope: Plain = {"scopeName": "PriorityClass", "operator": "In", "values": [name]}
    is_settled = placement.index.companions.is_settled(workload.document)
    yield Problem(
        workload.at["priorityClassName"],
        f"GKE refuses every pod of {workload}: it admits {name} only in a namespace with a "
        f"ResourceQuota for that class, and {namespace} has none here.",
        f"Use a PriorityClass of your own, or give {namespace} a ResourceQuota with:",
        Severity.WARNING if is_settled else Severity.NOTE,
        {"spec": {"hard": {"pods": "100"}, "scopeSelector": {"matchExpressions": [scope]}}},
        (Related(pools[0].at, "the cluster is on GKE"),),
    )


def _on_autopilot(placement: Placement) -> Iterator[Problem]:
    pools = placement.cluster.pools
    for demand in refused_by_autopilot(placement):
        key = demand.key
        current = key.removeprefix("beta.")
        yield Problem(
            demand.at,
            f"GKE Autopilot refuses {placement.workload}: it allows no selector on {key}.",
            f"Write {current}."
            if current in AUTOPILOT_KEYS
            else "Drop the demand or, to have nodes of its own, tolerate a taint of the same key.",
            Severity.WARNING if placement.workload.complete else Severity.NOTE,
            related=(Related(pools[0].at, "the cluster is on Autopilot"),),
            strands=placement.stranded,
        )
