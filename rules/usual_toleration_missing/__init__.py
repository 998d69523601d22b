from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import is_slip, listed, near_spelling, sentence, tolerations_for
from placement_lint.rule_api.names import HOSTNAME, NO_SCHEDULE
from placement_lint.rule_api.questions import is_extended, singles_out, tolerates
from placement_lint.rule_api.values import Pod, Requirement, Taint, Toleration, Workload

_SEVERAL = 3
_NEIGHBOURS = 15
"""How many workloads on each side, in the order of their files, are compared."""
_LOCATIONS = ("/zone", "/region")


@rule("usual-toleration-missing", on=Placement, supersedes=("no-eligible-node",))
def check(placement: Placement) -> Iterator[Problem]:
    workload, pod = placement.workload, placement.pod
    if placement.cluster.complete or placement.pinned or workload.live or len(pod.node_terms) > 1:
        return
    for demand in placement.aims:
        known = placement.index.label_values.get(demand.key, {}).keys()
        is_declared = not known.isdisjoint(demand.values) if demand.values else bool(known)
        if is_declared or demand.added_by or demand.key.endswith(_LOCATIONS):
            continue
        if problem := next(chain(_implied(placement, demand), _usual(placement, demand)), None):
            yield problem
            return
    yield from _misspelled(placement)


def _misspelled(placement: Placement) -> Iterator[Problem]:
    """A key that only this workload writes, and nearly one that several others do."""
    workload, index = placement.workload, placement.index
    keys = {own.key for own in placement.pod.tolerations}
    for own in placement.tolerations:
        is_own = own.key not in index.usual_toleration_keys
        if not is_own or placement.cluster.settings.role(own.key) != "dedicated":
            continue
        for key in (
            k for k in index.usual_toleration_keys if k not in keys and is_slip(k, own.key)
        ):
            users = index.by_toleration_key[key]
            theirs = (t for other in users for t in other.pod.tolerations if t.key == key)
            usual = next((t for t in theirs if t.value == own.value), None)
            is_declared = any(taint.key == own.key for taint in index.taints)
            if usual and not is_declared and not placement.stranded:
                yield Problem(
                    own.at["key"],
                    f"{workload} alone tolerates the key {own.key}, so it may be kept off the "
                    f"nodes meant. {listed(map(str, users), limit=2)} write {key}.",
                    f"If that is the taint's key, write {key}.",
                    Severity.NOTE if workload.disabled else Severity.WARNING,
                    related=(Related(usual.at, "the usual toleration"),),
                )


def _implied(placement: Placement, demand: Requirement) -> Iterator[Problem]:
    for implied in placement.cluster.settings.implied_taints:
        label, _, value = implied.label.partition("=")
        if demand.key == label and (not value or demand.values == (value,)):
            taint = Taint(demand.at, *implied.taint.partition("=")[::2], NO_SCHEDULE)
            # The platform itself tolerates the taint of a device for the pods that request it.
            requested = any(request.resource == taint.key for request in placement.pod.requests)
            if not requested and not placement.may_tolerate(taint):
                reason = f"{implied.platform} puts that taint on such nodes"
                yield _problem(placement, demand, taint, reason)


def _usual(placement: Placement, demand: Requirement) -> Iterator[Problem]:
    """Workloads of one name, as in several overlays, count once."""
    index, own = placement.index, placement.workload
    selecting = index.by_demand[demand]
    place = selecting.index(own)
    near = selecting[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
    if all(other.pod.tolerations in ((), own.pod.tolerations) for other in near):
        return
    peers = {w.title: w for w in near if w.title != own.title and _asks_alike(placement, w)}
    # Folders may be clusters that nothing else tells apart.
    beside = {title: w for title, w in peers.items() if _folder(w) == _folder(own)}
    peers = beside if len(beside) >= _SEVERAL else peers
    for toleration in dict.fromkeys(t for w in peers.values() for t in w.pod.tolerations):
        effect = toleration.effect or NO_SCHEDULE
        taint = Taint(toleration.at, toleration.key, toleration.value, effect)
        if not _may_be_a_pools(placement, taint) or _is_tolerated(placement.pod, toleration, taint):
            continue
        if not all(_is_tolerated(index.pods[w], toleration, taint) for w in peers.values()):
            continue
        having = [w for w in peers.values() if any(t.key == taint.key for t in w.pod.tolerations)]
        slip = _slip(placement, taint)
        needed = 1 if _one_will_do(placement, demand, taint) else _SEVERAL - bool(slip)
        if len(having) >= needed and _goes_with(placement, demand, taint):
            reason = f"the others that select it do: {listed(map(str, having), limit=2)}"
            related = [Related(toleration.at, "the usual toleration")]
            related += [Related(slip.at, "this is not quite it")] if slip else []
            yield replace(_problem(placement, demand, taint, reason), related=tuple(related))


def _one_will_do(placement: Placement, demand: Requirement, taint: Taint) -> bool:
    """Whether a single neighbour shows that the nodes have the taint."""
    if placement.workload.document.host is not None:
        return False  # What reads a config may add tolerations of its own.
    is_control_plane = placement.cluster.settings.role(taint.key) == "control-plane"
    if demand.key == HOSTNAME:  # These two are tolerated just in case.
        return not (is_control_plane or taint.key.endswith("/gpu"))
    is_k3s = is_control_plane and demand.values == ("true",)  # It does not taint its servers.
    return demand.key == taint.key and not is_k3s


def _folder(workload: Workload) -> str:
    return workload.document.home.rpartition("/")[0]


def _asks_alike(placement: Placement, other: Workload) -> bool:
    """A pod that asks for another label too, or a GPU, may be on nodes with other taints."""

    def asked(pod: Pod) -> set[object]:
        aims = (d for d in pod.demands if singles_out(d) and not d.key.endswith(_LOCATIONS))
        return {*aims, *(r.resource for r in pod.requests if is_extended(r.resource))}

    pod = placement.index.pods[other]
    return len(pod.node_terms) < 2 and asked(pod) == asked(placement.pod)


def _may_be_a_pools(placement: Placement, taint: Taint) -> bool:
    passing = placement.cluster.settings.role(taint.key) in ("condition", "startup")
    requested = any(request.resource == taint.key for request in placement.pod.requests)
    return bool(taint.key) and taint.repels and not passing and not requested


def _is_tolerated(pod: Pod, usual: Toleration, taint: Taint) -> bool:
    """What the usual toleration leaves open, value or effect, may be anything."""
    for own in pod.tolerations:
        value = own.value if usual.operator == "Exists" else taint.value
        supposed = replace(taint, value=value, effect=usual.effect or own.effect or taint.effect)
        if supposed.repels and tolerates(own, supposed):
            return True
    return not pod.unknown_tolerations.isdisjoint(("", taint.key))


def _slip(placement: Placement, taint: Taint) -> Toleration | None:
    """A toleration that is nearly the usual one, and that no other workload writes."""
    for own in placement.tolerations:
        if near_spelling(f"{own.key}={own.value}", [f"{taint.key}={taint.value}"], 0.85):
            alike = placement.index.by_toleration_key[own.key]
            if len({str(other) for other in alike if own in other.pod.tolerations}) == 1:
                return own
    return None


def _goes_with(placement: Placement, demand: Requirement, taint: Taint) -> bool:
    """A toleration that workloads carry wherever they run says nothing of these nodes."""
    if taint.key == demand.key or taint.value in demand.words:
        return True
    pods = placement.index.pods
    tolerating = [
        pods[other]
        for other in placement.index.by_toleration_key[taint.key]
        if not other.agent and any(t.value == taint.value for t in other.pod.tolerations)
    ]
    return sum(demand in pod.demands for pod in tolerating) * 2 > len(tolerating)


def _problem(placement: Placement, demand: Requirement, taint: Taint, reason: str) -> Problem:
    workload = placement.workload
    # Charts give their agents and control-plane components such tolerations by default.
    role = placement.cluster.settings.role(taint.key)
    by_default = workload.agent or role == "control-plane" or taint.key == "CriticalAddonsOnly"
    doubtful = workload.disabled or (by_default and not workload.whole)
    return Problem(
        demand.at,
        f"{workload} selects {demand} and does not tolerate {taint}, so it may stay Pending. "
        + sentence(reason),
        "If the nodes carry that taint, tolerate it:",
        Severity.NOTE if doubtful else Severity.WARNING,
        paste=tolerations_for([taint]),
    )
