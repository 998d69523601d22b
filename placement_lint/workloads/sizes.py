"""How large a fragment's pods are, and how many, where that stands beside its placement fields."""

from dataclasses import replace

from placement_lint.model.document import Field
from placement_lint.model.pod import Pod, PodTerm, Request, Resources, Spread
from placement_lint.model.version import Version
from placement_lint.model.workload import Workload
from placement_lint.scheduling.resources import is_extended, total
from placement_lint.sources.tables import table
from placement_lint.workloads import containers

_OF_A_NODE = ("cpu", "memory", "ephemeral-storage")


def sized(fragment: Workload, version: Version) -> Workload:
    holder = fragment.at
    parts = containers.resources(holder, version) if holder["containers"].items() else ()
    own = containers.stated(holder["resources"], "container")
    if fragment.pod_spec is not holder:
        # A chart's or an operator's `containers` run beside the one that `resources` is for.
        parts = tuple(map(_surely_requested, (own, *(p for p in parts if p.role != "pod"))))
    pod = with_requests(fragment.pod, holder, total(parts))
    at = _replicas(holder)
    if at is None or fragment.agent:
        return replace(fragment, pod=pod)
    pod = replace(pod, labels=_own_labels(holder, pod))
    disabled = fragment.disabled or at.integer == 0
    return replace(fragment, pod=pod, replicas=at.integer, replicas_at=at, disabled=disabled)


def with_requests(pod: Pod, at: Field, requests: tuple[Request, ...]) -> Pod:
    if not requests:
        return pod
    return replace(pod, requests=requests, resources=(Resources(at, "pod", requests),))


def _surely_requested(part: Resources) -> Resources:
    """Another layer may give a request below a limit, though not for a device."""
    requests = (
        request
        for request in part.requests
        if is_extended(request.resource)
        or (request.resource in _OF_A_NODE and request.at.route[-2] == "requests")
    )
    return replace(part, requests=tuple(requests))


def _replicas(holder: Field) -> Field | None:
    known = table("workloads/fragments")
    switches = (holder[key]["enabled"] for key in known["autoscaling_keys"])
    if any(switch and switch.boolean is not False for switch in switches):
        return None
    counts = (holder[key] for key in known["replica_keys"])
    return next((at for at in counts if at.integer is not None and at.integer >= 0), None)


def _own_labels(holder: Field, pod: Pod) -> dict[str, str]:
    """Its `podLabels`, and what its hard rules select where that plainly names it."""
    labels = {key: at.raw for key, at in holder["podLabels"].entries().items() if not at.unknown}
    document = holder.document.outermost
    names = {document.name, document.top.at("spec.chart.spec.chart").raw}
    names.update(step for step in holder.route if isinstance(step, str))
    names |= {f"{one}-{other}" for one in names for other in names}
    rules: tuple[PodTerm | Spread, ...] = (*pod.anti_affinity, *pod.spreads)
    for selector in (rule.selector for rule in rules if rule.required and rule.selector):
        if all(demand.operator == "In" and demand.values[0] in names for demand in selector):
            labels = {demand.key: demand.values[0] for demand in selector} | labels
    return labels
