from collections.abc import Iterator

from placement_lint.rule_api import Placement, Problem, Related, Survey, rule
from placement_lint.rule_api.names import HOSTNAME, REQUIRED
from placement_lint.rule_api.questions import attached_mounts, batch_of
from placement_lint.rule_api.values import Claim, Mount, Plain

_STUCK = "on any other node waits for the disk in ContainerCreating"


@rule("shared-disk", on=Survey)
def check(survey: Survey) -> Iterator[Problem]:
    users: dict[object, list[tuple[Placement, Mount, Claim]]] = {}
    for placement in survey.placements:
        for mount, claim in attached_mounts(placement):
            together = claim.at.document, batch_of(placement.workload.document)
            users.setdefault(together, []).append((placement, mount, claim))
    for sharing in users.values():
        running = (p for p, _, _ in sharing if p.workload.long_running and p.workload.replicas)
        holder = next(running, None)
        for placement, mount, claim in sharing:
            workload = placement.workload
            # A Job or a Pod is often run by hand, while the other is scaled down.
            recurs = workload.kind not in ("Job", "Pod") and workload.replicas != 0
            is_off = workload.document.top.at("spec.suspend").boolean
            if workload.is_daemon_set or (workload.long_running and (workload.replicas or 0) > 1):
                yield _among_its_own(placement, mount, claim)
            elif holder and holder.workload.key != workload.key and recurs and not is_off:
                yield _with_another(placement, mount, claim, holder)


def _among_its_own(placement: Placement, mount: Mount, claim: Claim) -> Problem:
    return Problem(
        mount.at,
        f"The pods of {placement.workload} share the ReadWriteOnce claim {mount.claim}, which one "
        f"node at a time can attach, so a pod {_STUCK}.",
        "Use a ReadWriteMany claim, or a StatefulSet with a claim for each pod, or run one pod.",
        related=(Related(claim.at, "its access mode"),),
    )


def _with_another(placement: Placement, mount: Mount, claim: Claim, holder: Placement) -> Problem:
    selector = holder.workload.document.top.at("spec.selector").data
    term: Plain = {"topologyKey": HOSTNAME, "labelSelector": selector}
    return Problem(
        mount.at,
        f"{placement.workload} mounts the ReadWriteOnce claim {mount.claim}, which "
        f"{holder.workload} holds. Nothing keeps them together, and a pod {_STUCK}.",
        "Use a ReadWriteMany claim, or keep it beside the other:",
        paste={"affinity": {"podAffinity": {REQUIRED: [term]}}} if selector else None,
        related=(Related(claim.at, "its access mode"),),
    )
