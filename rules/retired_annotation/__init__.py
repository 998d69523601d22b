from collections.abc import Iterator

from placement_lint.rule_api import Field, Fix, Placement, Problem, Related, Rename, Severity, rule
from placement_lint.rule_api.names import KARPENTER
from placement_lint.rule_api.values import Pool

_CURRENT = "karpenter.sh/do-not-disrupt"
_RETIRED = "karpenter.sh/do-not-evict"
_AUTOSCALERS = "cluster-autoscaler.kubernetes.io/safe-to-evict"


@rule("retired-annotation", on=Placement)
def check(placement: Placement) -> Iterator[Problem]:
    workload = placement.workload
    annotations = workload.annotations_at
    old, foreign = annotations[_RETIRED], annotations[_AUTOSCALERS]
    if annotations[_CURRENT] or workload.agent or workload.live or not (old or foreign):
        return
    pools = [group.pool for group in placement.usable]
    if old.raw == "true":
        deaf = [pool for pool in pools if _has_dropped_it(pool)]
        if deaf or not any(pool.autoscaler == KARPENTER for pool in placement.cluster.pools):
            why = f"Karpenter has not read {_RETIRED} since v1"
            yield _problem(placement, old, why, deaf, bool(deaf), Fix((Rename(old, _CURRENT),)))
    elif foreign.raw == "false" and (own := [p for p in pools if p.autoscaler == KARPENTER]):
        why = f"only Cluster Autoscaler reads {_AUTOSCALERS}, and Karpenter does not"
        is_sure = own == pools and placement.sees_all_it_can_use
        yield _problem(placement, foreign, why, own, is_sure, None)


def _has_dropped_it(pool: Pool) -> bool:
    version = pool.at.document.top["apiVersion"].raw
    is_older = version.startswith(("karpenter.sh/v1alpha", "karpenter.sh/v1beta"))
    return pool.autoscaler == KARPENTER and not is_older


def _problem(
    placement: Placement, at: Field, why: str, pools: list[Pool], is_sure: bool, fix: Fix | None
) -> Problem:
    return Problem(
        at,
        f"Karpenter may evict the pods of {placement.workload} in spite of this annotation: {why}.",
        "To keep their nodes from being consolidated, annotate the pods with:",
        Severity.WARNING if is_sure and not placement.workload.disabled else Severity.NOTE,
        {_CURRENT: "true"},
        tuple(Related(pool.at, "Karpenter manages these nodes") for pool in pools[:1]),
        fix,
    )
