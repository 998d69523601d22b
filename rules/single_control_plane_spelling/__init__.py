from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Severity, rule
from placement_lint.rule_api.advice import adding_tolerations, tolerations_for
from placement_lint.rule_api.names import CONTROL_PLANE, MASTER, MASTER_TAINT_DROPPED, NO_SCHEDULE
from placement_lint.rule_api.values import Taint, Toleration

_OTHER = {MASTER: CONTROL_PLANE, CONTROL_PLANE: MASTER}
_HOSTED = ("aks", "eks", "gke")  # Their control planes are no nodes.


@rule(
    "single-control-plane-spelling",
    on=Placement,
    supersedes=("no-eligible-node", "unused-toleration", "control-plane-toleration"),
)
def check(placement: Placement) -> Iterator[Problem]:
    spelled = {t.key: t for t in reversed(placement.tolerations) if t.key in _OTHER}
    if len(spelled) != 1:
        return
    (toleration,) = spelled.values()
    other = Taint(toleration.at, _OTHER[toleration.key], "", toleration.effect or NO_SCHEDULE)
    if any(taint.key in _OTHER for taint in placement.index.taints):
        yield from _against_nodes(placement, toleration, other.key)
    elif not placement.cluster.complete and not placement.may_tolerate(other):
        yield from _without_nodes(placement, toleration, other)


def _against_nodes(placement: Placement, toleration: Toleration, key: str) -> Iterator[Problem]:
    for group, taint in placement.kept_off():
        if taint.key == key:
            strands = placement.stranded_by(taint.at)
            outcome = "no node takes it" if strands else "it is kept off the control plane"
            yield Problem(
                toleration.at,
                f"{placement.workload} tolerates only {toleration.key}, but {group} is tainted "
                f"{taint}, so {outcome}.",
                "Tolerate both spellings; add:",
                placement.severity if strands else Severity.WARNING,
                paste=tolerations_for([taint]),
                related=(Related(taint.at, "the other spelling"),),
                fix=adding_tolerations(placement.workload, [taint]),
                strands=strands,
                involves=(group.paths,),
            )
            return


def _without_nodes(placement: Placement, toleration: Toleration, other: Taint) -> Iterator[Problem]:
    cluster = placement.cluster
    if toleration.key == MASTER:
        users = "kubeadm 1.25 and later, kOps and Talos"
        hosted = any(pool.platform in _HOSTED for pool in cluster.pools)
        outdated = (
            not (cluster.openshift or hosted) and cluster.settings.version >= MASTER_TAINT_DROPPED
        )
    elif cluster.openshift or cluster.settings.version < MASTER_TAINT_DROPPED:
        users, outdated = "OpenShift and kubeadm before 1.25", False
    else:
        return
    yield Problem(
        toleration.at,
        f"{placement.workload} tolerates only {toleration.key}, so it is kept off a control plane "
        f"tainted {other.key}, the spelling of {users}.",
        "Tolerate both spellings; add:",
        Severity.WARNING if outdated else Severity.NOTE,
        paste=tolerations_for([other]),
        fix=adding_tolerations(placement.workload, [other]),
    )
