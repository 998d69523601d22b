from collections.abc import Iterator
from dataclasses import replace

from placement_lint.rule_api import Placement, Problem, Related, rule
from placement_lint.rule_api.advice import is_kindred_key, is_slip, listed, tolerations_for
from placement_lint.rule_api.names import NO_SCHEDULE
from placement_lint.rule_api.questions import first_tolerating, tolerates
from placement_lint.rule_api.values import Taint, Toleration


@rule("toleration-misses-taint", on=Placement, supersedes=("unused-toleration",))
def check(placement: Placement) -> Iterator[Problem]:
    workload, index, role = placement.workload, placement.index, placement.cluster.settings.role
    if workload.disabled or workload.live or workload.node_service:
        return
    if placement.stranded and (placement.aims or placement.cluster.complete):
        return  # `no-eligible-node` says more.
    for own in placement.tolerations:
        # What others publish tolerates the control plane as kubeadm taints it.
        is_ours = role(own.key) != "control-plane" or not workload.whole
        if not (own.key and is_ours) or role(own.key) in ("condition", "startup"):
            continue
        known = [taint for taint in index.taints if taint.key == own.key]
        if not known and own.key not in index.usual_toleration_keys:
            known = [taint for taint in index.taints if is_kindred_key(own.key, taint.key)]
        if not known:
            yield from _against_others(placement, own)
        elif not any(first_tolerating(placement.pod.tolerations, taint) for taint in known):
            yield from _against_nodes(placement, own, known)


def _against_nodes(placement: Placement, own: Toleration, known: list[Taint]) -> Iterator[Problem]:
    for group, taint in placement.kept_off():
        if taint in known and _is_near(own, taint):
            yield _problem(placement, own, taint, f"{group} is tainted {taint}")
            return


def _is_near(own: Toleration, taint: Taint) -> bool:
    """Another value may be for another pool. A lack of NoExecute has a rule of its own."""
    if own.key != taint.key:
        return tolerates(replace(own, key=taint.key), taint)
    if tolerates(replace(own, value=taint.value), taint):
        return not (own.value and taint.value) or is_slip(own.value, taint.value)
    return taint.effect == NO_SCHEDULE and tolerates(replace(own, effect=NO_SCHEDULE), taint)


def _against_others(placement: Placement, own: Toleration) -> Iterator[Problem]:
    """With no value and no `Exists`, it matches only a taint that has no value."""
    is_dedicated = placement.cluster.settings.role(own.key) != "control-plane"
    if own.value or own.operator == "Exists" or placement.cluster.complete or not is_dedicated:
        return
    if own.key not in placement.index.valued_toleration_keys:
        return
    users = placement.index.by_toleration_key[own.key]
    theirs = [(w, t) for w in users for t in w.pod.tolerations if t.key == own.key]
    valued = {str(workload): t for workload, t in theirs if t.value}
    alike = {str(workload) for workload, t in theirs if not t.value and t.operator != "Exists"}
    if len(valued) > len(alike) and str(placement.workload) not in valued:
        usual = next(iter(valued.values()))
        taint = Taint(usual.at, usual.key, usual.value, usual.effect or NO_SCHEDULE)
        if not placement.may_tolerate(taint):
            yield _problem(placement, own, taint, f"{listed(valued, limit=2)} give it a value")


def _problem(placement: Placement, own: Toleration, taint: Taint, sign: str) -> Problem:
    return Problem(
        own.at,
        f"{placement.workload} tolerates {own}, but {sign}, so it is kept off the nodes meant.",
        "Match the taint:",
        paste=tolerations_for([taint]),
        related=(Related(taint.at, "this is what it has to match"),),
    )
